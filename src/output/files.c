#include "output/files.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static cs_status cannot_write(const char *path, cs_error *error) {
    return cs_fail(error, CS_WRITE_FAILED, "%s: cannot write: %s", path, strerror(errno));
}

static bool make_one_folder(const char *path) {
    struct stat about;
    if (mkdir(path, 0777) == 0) {
        return true;
    }
    const int cause = errno == EEXIST ? ENOTDIR : errno;
    const bool exists = stat(path, &about) == 0 && S_ISDIR(about.st_mode);
    errno = cause;
    return exists;
}

cs_status cs_make_folder(const char *path, cs_error *error) {
    cs_arena scratch = {0};
    char *partial = cs_arena_format(&scratch, "%s/", path);
    cs_status status = partial ? CS_OK : cs_out_of_memory(error);
    for (char *slash = partial; status == CS_OK && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!make_one_folder(partial)) {
            status =
                cs_fail(error, CS_WRITE_FAILED, "%s: cannot make this folder: %s", partial, strerror(errno));
        }
        *slash = '/';
    }
    cs_arena_release(&scratch);
    return status;
}

static bool write_all(int descriptor, const cs_buffer *content) {
    for (size_t done = 0; done < content->size;) {
        const ssize_t written = write(descriptor, content->data + done, content->size - done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

static cs_status write_and_rename(const char *unfinished, const char *path, const cs_buffer *content,
                                  cs_error *error) {
    const int descriptor = open(unfinished, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return cannot_write(path, error);
    }
    cs_status status = write_all(descriptor, content) ? CS_OK : cannot_write(path, error);
    /* A full disk may show only when the file is closed. */
    if (close(descriptor) != 0 && status == CS_OK) {
        status = cannot_write(path, error);
    }
    if (status == CS_OK && rename(unfinished, path) != 0) {
        status = cannot_write(path, error);
    }
    if (status != CS_OK) {
        unlink(unfinished);
    }
    return status;
}

cs_status cs_write_whole_file(const char *path, const cs_buffer *content, cs_error *error) {
    cs_arena scratch = {0};
    const char *unfinished = cs_path_beside(&scratch, path, CS_UNFINISHED_FILE);
    const cs_status status = unfinished && !content->arena->failed
                                 ? write_and_rename(unfinished, path, content, error)
                                 : cs_out_of_memory(error);
    cs_arena_release(&scratch);
    return status;
}

cs_status cs_log_open(cs_log *log, const char *path, cs_error *error) {
    *log = (cs_log){path, open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666), 0};
    return log->descriptor < 0 ? cannot_write(path, error) : CS_OK;
}

cs_status cs_log_append(cs_log *log, const cs_buffer *rows, cs_error *error) {
    if (rows->arena->failed) {
        return cs_out_of_memory(error);
    }
    if (write_all(log->descriptor, rows)) {
        log->size += (int64_t)rows->size;
        return CS_OK;
    }
    const cs_status status = cannot_write(log->path, error);
    if (ftruncate(log->descriptor, log->size) != 0) {
        cs_error_prefix(error, "part of a row is left");
    }
    return status;
}

cs_status cs_log_close(cs_log *log, cs_error *error) {
    const int descriptor = log->descriptor;
    log->descriptor = -1;
    return descriptor < 0 || close(descriptor) == 0 ? CS_OK : cannot_write(log->path, error);
}
