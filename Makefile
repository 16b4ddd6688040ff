# make          builds build/clothsim and the libraries; installs nothing
# make demo     installs missing libraries, and draws a scene
# make test     installs missing libraries, and runs the tests and the goldens
# make install  into PREFIX, within DESTDIR; also make uninstall and make dist
# docs/architecture.md lists the targets for working on clothsim.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*define CS_VERSION "\(.*\)"/\1/p' include/clothsim.h)
SONAME := libclothsim.so.0
BUILD ?= build
CFLAGS ?= -O2 -g
# Debian's own, which sees the python3-* packages.
PYTHON ?= /usr/bin/python3
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
SUBMAKE = $(MAKE) --no-print-directory $(JOBS)

LIBRARIES := libcjson zlib minizip libpng libxxhash
# We include <minizip/zip.h>, and before 1.3.2 minizip's flags name that folder and not the one above it.
above_minizip = $(filter-out -I/usr/include,$(patsubst -I%/minizip,-I%,$(1)))
# Looked up when a recipe needs them, so that a missing library is reported by name and not by pkg-config.
library_flags = $(patsubst -I%,-isystem %,$(call above_minizip,$(shell pkg-config --cflags $(1))))
LIBRARY_CFLAGS = $(eval LIBRARY_CFLAGS := $(call library_flags,$(LIBRARIES)))$(LIBRARY_CFLAGS)
LIBS = $(shell pkg-config --libs $(LIBRARIES)) -lm -ldl -pthread

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(WERROR)
# These come after CFLAGS, since equal bits depend on them: no fused multiply-add, and no fast-math.
# No automatic vectors either: with them gcc 12 drops the rounding in (double)(float)x.
EXACT := -fno-fast-math -ffp-contract=off -fno-math-errno -fno-tree-vectorize
# A file that needs _GNU_SOURCE says so itself, since with that <math.h> is a sixth of the time of a build.
LANGUAGE = -std=c11 -D_DEFAULT_SOURCE -pthread -Iinclude -Isrc -DCS_DEVICE_SOURCE='"$(BUILD)/device.cl"' $(LIBRARY_CFLAGS)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT) -fPIC -fvisibility=hidden -MMD -MP

# src/backend/lanes is compiled once for each SIMD path. The scalar one is for the tests.
# PATHS=portable builds sooner.
PATHS := portable $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),avx2 avx512)
PATH_FLAGS_scalar := -DCS_LANES=1
PATH_FLAGS_portable := -DCS_LANES=4
PATH_FLAGS_avx2 := -DCS_LANES=8 -mavx2
PATH_FLAGS_avx512 := -DCS_LANES=16 -mavx512f
# Kernels pass structures of lanes by value. gcc keeps those in registers only if it is allowed to, which is worth
# a factor of 1.7 with AVX2; clang does by itself.
GCC_LANE_TUNING := --param sra-max-scalarization-size-Ospeed=4096 -fpeel-loops -fschedule-insns -fsched-pressure \
	-fno-var-tracking
LANE_TUNING := $(if $(findstring clang,$(shell $(CC) --version)),,$(GCC_LANE_TUNING))

LANE_SOURCES := $(wildcard src/backend/lanes/*.c)
CLI_SOURCES := $(wildcard src/cli/*.c)
LIBRARY_SOURCES := $(filter-out $(CLI_SOURCES),$(wildcard src/*/*.c))
SOAK_SOURCES := tests/soak/generator.c tests/soak/judge.c tests/soak/meshes.c
TEST_SOURCES := $(wildcard tests/*.c) $(SOAK_SOURCES)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
lane_objects = $(foreach path,$(1),$(patsubst src/backend/lanes/%.c,$(BUILD)/obj/$(path)/%.o,$(LANE_SOURCES)))

.PHONY: all libraries demo test run-tests run-goldens sanitize ci lint-now lint-sources lint-scripts goldens docs bench lint format clean
.PHONY: compilers soak install uninstall dist test-manual test-install fuzz determinism determinism-full cluster interop gallery
.PHONY: swatches
.DELETE_ON_ERROR:

all: $(BUILD)/clothsim $(BUILD)/libclothsim.a $(BUILD)/libclothsim.so

libraries:
	@tools/dependencies.sh check build

$(BUILD)/obj/%.o: %.c Makefile | libraries
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(COMPILE) -c $< -o $@

define lane_rule
$(BUILD)/obj/$(1)/%.o: src/backend/lanes/%.c Makefile | libraries
	@mkdir -p $$(@D)
	@echo "  CC $$< ($(1))"
	@$$(COMPILE) $(LANE_TUNING) $(LANE_FLAGS) -DCS_PATH=$(1) $(PATH_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach path,$(PATHS) scalar,$(eval $(call lane_rule,$(path))))

LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES)) $(call lane_objects,$(PATHS))
$(call objects,src/cli/starters.c): $(wildcard scenes/starters/*.json scenes/patterns/*.json scenes/meshes/dancer/*)

# The device's program is the processor's own source, joined in the order of its includes.
DEVICE_SOURCES := $(addprefix src/kernels/,lane.h lane3.h angle.h air.h ball.h bending.h chebyshev.h collider.h contact.h curve.h \
		membrane.h pressure.h pull.h spring.h stick.h verlet.h wind.h) \
	$(addprefix src/backend/,records.h tallies.h pass_names.h stitch.h) $(addprefix src/opencl/,map.h self_test.h prelude.cl) \
	$(addprefix src/backend/lanes/,access.h cells.h hinges.h elements.h obstacles.h block_watch.h collisions.h winds.h steps.h inner_steps.h sticks.h contacts.h node_passes.c \
		settle_passes.c attraction_passes.c) $(addprefix src/opencl/,arguments.cl tiles.cl launches.cl)
$(BUILD)/device.cl: $(DEVICE_SOURCES)
	@mkdir -p $(@D)
	@sed '/^#include/d' $^ > $@
$(call objects,src/opencl/queue.c): $(BUILD)/device.cl

# Only the public header's names stay global.
$(BUILD)/libclothsim.a: $(LIBRARY_OBJECTS)
	@$(CC) -r -nostdlib $^ -o $(BUILD)/obj/clothsim.o
	@$(shell $(CC) -print-prog-name=objcopy) --localize-hidden $(BUILD)/obj/clothsim.o
	@rm -f $@
	@$(AR) qcs $@ $(BUILD)/obj/clothsim.o

$(BUILD)/libclothsim.so: $(LIBRARY_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) $^ $(LIBS) -o $@

$(BUILD)/clothsim: $(call objects,$(CLI_SOURCES)) $(LIBRARY_OBJECTS)
	@echo "  LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(call objects,$(TEST_SOURCES)): WARNINGS := -Wall -Wextra
$(call objects,$(TEST_SOURCES)): CPPFLAGS += -D_GNU_SOURCE $(call library_flags,check) -DCLOTHSIM='"$(BUILD)/clothsim"'

$(BUILD)/tests: $(call objects,$(TEST_SOURCES)) $(call lane_objects,scalar) $(LIBRARY_OBJECTS)
	@echo "  LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs check) $(LIBS) -o $@ \
		-Wl,--wrap=malloc,--wrap=calloc,--wrap=write,--wrap=rename,--wrap=fdatasync

ROOT = $(DESTDIR)$(PREFIX)
INSTALLED := bin/clothsim include/clothsim.h lib/libclothsim.a lib/libclothsim.so lib/$(SONAME) \
	lib/pkgconfig/clothsim.pc share/man/man1/clothsim.1 share/bash-completion/completions/clothsim \
	share/clothsim/scene.schema.json
INSTALLED_TOOLS := clothsim.py blender_import.py blender_export.py slurm_sweep.sh

install: all
	install -d $(foreach folder,$(sort $(dir $(INSTALLED))),"$(ROOT)/$(folder)")
	install -m 755 $(BUILD)/clothsim "$(ROOT)/bin"
	install -m 644 include/clothsim.h "$(ROOT)/include"
	install -m 644 $(BUILD)/libclothsim.a "$(ROOT)/lib"
	install -m 755 $(BUILD)/libclothsim.so "$(ROOT)/lib/$(SONAME)"
	ln -sf $(SONAME) "$(ROOT)/lib/libclothsim.so"
	install -m 644 $(addprefix tools/,$(INSTALLED_TOOLS)) "$(ROOT)/share/clothsim"
	$(BUILD)/clothsim help man > "$(ROOT)/share/man/man1/clothsim.1"
	$(BUILD)/clothsim help completion > "$(ROOT)/share/bash-completion/completions/clothsim"
	$(BUILD)/clothsim schema > "$(ROOT)/share/clothsim/scene.schema.json"
	printf '%s\n' 'prefix=$(PREFIX)' 'Name: clothsim' 'Description: A deterministic cloth simulator' \
		'Version: $(VERSION)' 'Requires.private: $(LIBRARIES)' 'Cflags: -I$${prefix}/include' \
		'Libs: -L$${prefix}/lib -lclothsim' 'Libs.private: -lm -ldl -pthread' > "$(ROOT)/lib/pkgconfig/clothsim.pc"

uninstall:
	rm -f $(foreach file,$(INSTALLED) $(addprefix share/clothsim/,$(INSTALLED_TOOLS)),"$(ROOT)/$(file)")
	-rmdir "$(ROOT)/share/clothsim"

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=clothsim-$(VERSION)/ -o $(BUILD)/clothsim-$(VERSION).tar.gz HEAD

demo:
	@tools/dependencies.sh install build
	+@$(SUBMAKE) all
	$(BUILD)/clothsim run scenes/drape.json -o out/demo
	@echo "The pictures are in out/demo/png"

# Within `make ci` the program is built first, so that two makes never build it at once.
test: $(if $(filter ci,$(MAKECMDGOALS)),all)
	@tools/dependencies.sh install build test
	+@$(SUBMAKE) run-tests

run-tests: $(BUILD)/clothsim $(BUILD)/tests
	+@$(SUBMAKE) $$($(BUILD)/tests --list | sed 's/^/suite-/') run-goldens

run-goldens:
	@$(BUILD)/clothsim test scenes/small -o $(BUILD)/goldens

suite-%:
	@CK_RUN_SUITE=$* $(BUILD)/tests

# One make runs all of these, so that they share the cores. The longest come first.
ci: sanitize determinism test test-manual lint-now

# An empty list is a null pointer plus 0, and a forged checkpoint may have any byte for a bool. Both are harmless.
SANITIZED := -O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=pointer-overflow,bool \
	-fno-sanitize-recover=all
# UBSan takes many minutes to compile the inlined lanes, which have only floats and addresses to get wrong.
UNCHECKED_LANES := -g1 -fno-sanitize=undefined,float-cast-overflow
# OpenCL drivers leak, so none is offered. LeakSanitizer guesses where a loaded library's thread-local storage ends, and
# now and then crashes on that guess.
sanitize:
	@tools/dependencies.sh install sanitizers
	+@OCL_ICD_VENDORS=none.icd ASAN_OPTIONS=intercept_tls_get_addr=0 $(SUBMAKE) run-tests BUILD=$(BUILD)/sanitized WERROR= \
		CC=clang CFLAGS="$(SANITIZED)" PATHS=portable LANE_FLAGS="$(UNCHECKED_LANES)"

goldens: $(BUILD)/clothsim
	@$(BUILD)/clothsim test scenes/small -o $(BUILD)/goldens --update

docs: $(BUILD)/clothsim
	$(BUILD)/clothsim help scene > docs/scene-reference.md
	python3 tools/validation.py $< > docs/validation.md

bench: $(BUILD)/clothsim
	@python3 tools/bench.py --build $(BUILD) $(BENCH)

# The builds that tests/determinism.sh compares. Each has only the SIMD paths that it will run.
WIDEST = $(firstword $(filter $(PATHS),$(shell grep -ow -e avx512f -e avx2 /proc/cpuinfo | sed s/512f/512/ | sort -ru)))
VARIANT_clang = CC=clang CFLAGS=-O2 PATHS="portable $(WIDEST)"
VARIANT_O3 = CFLAGS="-O3 -march=native" PATHS="portable $(WIDEST)"
VARIANT_O0-tsan = CFLAGS="-O0 -g1 -fsanitize=thread" PATHS=portable
ARM64 = $(abspath $(BUILD)/determinism/arm64)
VARIANT_aarch64 = CC=aarch64-linux-gnu-gcc CFLAGS=-O1 LANE_FLAGS=-O3 PATHS=portable \
	LDFLAGS="-Wl,-rpath-link,$(ARM64)/usr/lib/aarch64-linux-gnu:$(ARM64)/lib/aarch64-linux-gnu"
ENVIRONMENT_aarch64 = PKG_CONFIG_SYSROOT_DIR=$(ARM64) PKG_CONFIG_LIBDIR=$(ARM64)/usr/lib/aarch64-linux-gnu/pkgconfig

compilers:
	@tools/dependencies.sh install sanitizers determinism

$(ARM64)/complete:
	@tests/fetch_arm64_libraries.sh $(@D)

variant-aarch64: $(ARM64)/complete
$(addprefix variant-,clang O3 O0-tsan aarch64): variant-%: compilers
	+@$(ENVIRONMENT_$*) $(SUBMAKE) BUILD=$(BUILD)/determinism/$* WERROR= $(VARIANT_$*) $(BUILD)/determinism/$*/clothsim \
		>/dev/null

determinism-full: variant-clang variant-O3
determinism determinism-full: $(BUILD)/clothsim variant-O0-tsan variant-aarch64
	@tests/determinism.sh $(BUILD) $(findstring full,$@)

test-manual: all
	@tools/dependencies.sh install python
	$(PYTHON) tests/manual.py $(BUILD)

test-install: dist
	@tools/dependencies.sh install python
	@tests/install.sh $(BUILD)/clothsim-$(VERSION).tar.gz

# Each core takes its share of the seeds, in a folder of its own, where it leaves the scenes that fail.
SOAK_FIRST ?= 0
SOAK_COUNT ?= 2000
SOAK_BACKEND ?= cpu
$(BUILD)/soak-runner: $(call objects,tests/soak/main.c $(SOAK_SOURCES)) $(LIBRARY_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@
soak: $(BUILD)/soak-runner
	@rm -rf $(BUILD)/soak
	@cores=$$(nproc); seq 0 $$((cores - 1)) | xargs -P $$cores -I CORE sh -c "mkdir -p $(BUILD)/soak/CORE && \
		cd $(BUILD)/soak/CORE && ../../soak-runner \$$(($(SOAK_FIRST) + CORE)) \$$((($(SOAK_COUNT) + $$cores - 1 - CORE) / $$cores)) $$cores \
		$(SOAK_BACKEND)"

FUZZ ?= scene obj ply stl gltf pc2 pattern motion u3m checkpoint
FUZZ_SECONDS ?= 600
$(BUILD)/target: tests/fuzz/target.c $(LIBRARY_OBJECTS)
	@$(CC) $(LANGUAGE) -D_GNU_SOURCE $(CFLAGS) -fsanitize=fuzzer $^ $(LIBS) -o $@
fuzz: $(BUILD)/clothsim
	@tools/dependencies.sh install sanitizers
	+@$(SUBMAKE) $(BUILD)/fuzz/target BUILD=$(BUILD)/fuzz CC=clang CFLAGS="$(SANITIZED) -fsanitize=fuzzer-no-link" \
		PATHS=portable LANE_FLAGS="$(UNCHECKED_LANES),fuzzer-no-link"
	@tests/fuzz/run.sh $(BUILD) $(FUZZ_SECONDS) $(FUZZ)

cluster: $(BUILD)/clothsim
	@tools/dependencies.sh install cluster
	@tests/cluster.sh $<

# Oclgrind's runtime calls itself libOpenCL.so, so it is looked for under that name.
OCLGRIND ?= /usr/lib/oclgrind/liboclgrind-rt.so
$(BUILD)/oclgrind/libOpenCL.so.1: tests/oclgrind/loader.c
	@mkdir -p $(@D)
	@ln -sf $(OCLGRIND) $(@D)/libOpenCL.so
	@$(CC) $(LANGUAGE) -D_GNU_SOURCE $(WARNINGS) -shared -fPIC $< -Wl,--no-as-needed $(OCLGRIND) -ldl -o $@

USD ?= $(BUILD)/usd
interop: $(BUILD)/clothsim
	@tools/dependencies.sh install python interop
	+@$(SUBMAKE) $(BUILD)/oclgrind/libOpenCL.so.1
	test -d $(BUILD)/node/node_modules || npm install --silent --prefix $(BUILD)/node gltf-validator ajv
	test -x $(USD)/bin/usdchecker || micromamba create -y -q -p $(abspath $(USD)) -c conda-forge openusd
	BUILD=$(BUILD) USD=$(USD) $(PYTHON) tests/interop.py

gallery: $(BUILD)/clothsim
	@tools/dependencies.sh install python
	$(PYTHON) tools/gallery.py $(BUILD)

swatches: $(BUILD)/clothsim
	@tools/dependencies.sh install python
	$(PYTHON) tools/swatches.py $(BUILD)

C_FILES = $(shell find include src tests tools -name '*.[ch]' -o -name '*.cpp')

# With LINT_BASE=commit, clang-tidy reads only the files that can have changed since then.
TIDY_SOURCES = $(shell tools/affected_sources.py "$(LINT_BASE)" $(LIBRARY_SOURCES) $(CLI_SOURCES) $(LANE_SOURCES) \
	$(wildcard tests/*.c tests/*/*.c tools/*.c))

lint:
	+@$(SUBMAKE) lint-now

lint-now: lint-sources lint-scripts
	+@$(SUBMAKE) libraries $(addprefix tidy/,$(TIDY_SOURCES))

tidy/%:
	@clang-tidy --quiet $* -- $(LANGUAGE) -DCLOTHSIM='""' $(if $(filter tests/%,$*),-D_GNU_SOURCE) \
		$(if $(filter $*,$(LANE_SOURCES)),-DCS_PATH=portable $(PATH_FLAGS_portable))

# A build with WERROR=-Werror has made the compiler's checks already.
lint-sources: $(BUILD)/device.cl
	@clang-format --dry-run --Werror $(C_FILES)
	tools/check_includes.py src
	@$(CC) $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only tools/*.c $(if $(WERROR),,$(LIBRARY_SOURCES) $(CLI_SOURCES))
	@$(foreach path,$(if $(WERROR),,$(PATHS)),$(CC) $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only -DCS_PATH=$(path) \
		$(PATH_FLAGS_$(path)) $(LANE_SOURCES) &&) true
	clang -x cl -cl-std=CL1.2 -fsyntax-only -Wall -Werror -Wno-unused-function $<

lint-scripts:
	shellcheck tools/*.sh tests/*.sh tests/fuzz/*.sh .ci/run
	flake8 --max-line-length 120 tools tests
	mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/mypy tools

format:
	@clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
