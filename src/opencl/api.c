#include "opencl/api.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static cs_opencl cl;
static bool is_loaded;

/* It is never closed: drivers leave threads running. */
static void load(void) {
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    is_loaded = library != NULL;
#define FIND(result, name, ...)                                                                              \
    is_loaded = is_loaded && (cl.name = (result(*)(__VA_ARGS__))dlsym(library, "cl" #name));
    CS_OPENCL_FUNCTIONS(FIND)
}

const cs_opencl *cs_opencl_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded ? &cl : NULL;
}

/* 0 if the device does not say. Our hosts are little-endian, so a 32-bit answer fits too. */
static uint64_t number_of(cl_handle device, unsigned question) {
    uint64_t answer = 0;
    return cl.GetDeviceInfo(device, question, sizeof answer, &answer, NULL) == 0 ? answer : 0;
}

static const char *flaw_of(cl_handle device) {
    const uint64_t floats = number_of(device, CL_DEVICE_SINGLE_FP_CONFIG);
    if (!(floats & CL_FP_DENORM)) {
        return "it lacks denormals";
    }
    if (!(floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)) {
        return "it lacks correctly rounded division and square roots";
    }
    if (!(floats & CL_FP_ROUND_TO_NEAREST) || !(floats & CL_FP_INF_NAN)) {
        return "it lacks infinities or rounding to nearest";
    }
    if (number_of(device, CL_DEVICE_ADDRESS_BITS) != 64 || !number_of(device, CL_DEVICE_ENDIAN_LITTLE)) {
        return "it is not 64-bit and little-endian";
    }
    return number_of(device, CL_DEVICE_COMPILER_AVAILABLE) ? NULL : "it has no compiler";
}

static cs_found_device describe(cl_handle platform, cl_handle device) {
    cs_found_device found = {platform,
                             device,
                             number_of(device, CL_DEVICE_GLOBAL_MEM_SIZE),
                             number_of(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                             {.flaw = flaw_of(device)}};
    char name[1024], maker[1024];
    const bool is_named = cl.GetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL) == 0 &&
                          cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof maker, maker, NULL) == 0;
    snprintf(found.info.name, sizeof found.info.name, "%.160s (%.80s)", is_named ? name : "?",
             is_named ? maker : "?");
    return found;
}

bool cs_opencl_find(int index, cs_found_device *out) {
    enum { MOST = 64 };
    cl_handle platforms[MOST], devices[MOST];
    unsigned platform_count = 0, device_count;
    if (!cs_opencl_load() || cl.GetPlatformIDs(MOST, platforms, &platform_count) != 0) {
        return false;
    }
    for (int wants_gpu = 1; wants_gpu >= 0; wants_gpu--) {
        for (unsigned p = 0; p < platform_count && p < MOST; p++) {
            const bool has_any =
                cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST, devices, &device_count) == 0;
            for (unsigned d = 0; has_any && d < device_count && d < MOST; d++) {
                const bool is_gpu = number_of(devices[d], CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
                if (is_gpu == wants_gpu && index-- == 0) {
                    *out = describe(platforms[p], devices[d]);
                    return true;
                }
            }
        }
    }
    return false;
}

bool cs_opencl_device(int index, cs_device_info *out) {
    cs_found_device found = {0};
    const bool exists = cs_opencl_find(index, &found);
    *out = found.info;
    return exists;
}
