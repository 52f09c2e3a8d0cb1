# Other projects' headers are system headers here, so that our warnings do not apply to them.
library_flags = $(GLIB_CFLAGS) $(SIGROK_CFLAGS) $(FTDI_CFLAGS) $(ISAL_CFLAGS) $(ZLIB_CFLAGS) \
	$(ZIP_CFLAGS) $(JSON_CFLAGS) $(LZ4_CFLAGS) $(DECODE_CFLAGS)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(patsubst -I%,-isystem %,$(sort $(library_flags)))
ARFLAGS = cr
AM_CFLAGS = -std=c11 -fPIC -fvisibility=hidden -pthread -Wall -Wextra -Wshadow -Wformat=2 \
	-Wmissing-prototypes -Wstrict-prototypes -Wvla $(WERROR)

## Everything below the overlay. The unit tests link with it too.

noinst_LIBRARIES = libcore.a
core_libs = libcore.a $(SIGROK_LIBS) $(FTDI_LIBS) $(ISAL_LIBS) $(ZLIB_LIBS) $(ZIP_LIBS) $(GLIB_LIBS) -lm
libcore_a_SOURCES = \
	src/base/client.c src/base/client.h \
	src/base/cpu.h \
	src/base/error.c src/base/error.h \
	src/base/file-io.c src/base/file-io.h \
	src/base/interrupt.c src/base/interrupt.h \
	src/base/late-library.c src/base/late-library.h \
	src/base/log.c src/base/log.h \
	src/base/name-escape.c src/base/name-escape.h \
	src/base/options.c src/base/options.h \
	src/base/progress.c src/base/progress.h \
	src/base/si.c src/base/si.h \
	src/base/spool.c src/base/spool.h \
	src/base/words.h \
	src/output/aligner.c src/output/aligner.h \
	src/output/csv/csv-gnuplot.c src/output/csv/csv-gnuplot.h \
	src/output/csv/csv-head.c src/output/csv/csv-head.h \
	src/output/csv/csv-output.c src/output/csv/csv-output.h \
	src/output/csv/csv-style.c src/output/csv/csv-style.h \
	src/output/edge-scan-128.c \
	src/output/edge-scan-avx2.c \
	src/output/edge-scan.c src/output/edge-scan.h \
	src/output/export.c src/output/export.h \
	src/output/level-watch.c src/output/level-watch.h \
	src/output/number-text.c src/output/number-text.h \
	src/output/sample-clock.h \
	src/output/srzip/chunk-writer.c src/output/srzip/chunk-writer.h \
	src/output/srzip/srzip-output.c src/output/srzip/srzip-output.h \
	src/output/vcd-output.c src/output/vcd-output.h \
	src/output/writer.h

## The overlay. It is only ever preloaded, so it needs no version, no headers and no libtool.

overlaydir = $(pkglibdir)
overlay_PROGRAMS = libedgewise.so edgewise-probe
libedgewise_so_SOURCES = \
	src/overlay/api-config.c \
	src/overlay/api-context.c \
	src/overlay/api-device.c \
	src/overlay/api-input-scan.c \
	src/overlay/api-input.c src/overlay/api-input.h \
	src/overlay/api-output.c \
	src/overlay/api-session.c \
	src/overlay/clients/client-file.c src/overlay/clients/client-file.h \
	src/overlay/clients/intake.c src/overlay/clients/intake.h \
	src/overlay/clients/late-device.c src/overlay/clients/late-device.h \
	src/overlay/device.c src/overlay/device.h \
	src/overlay/driver-list.c src/overlay/driver-list.h \
	src/overlay/failure.c src/overlay/failure.h \
	src/overlay/input-device.c src/overlay/input-device.h \
	src/overlay/input.c src/overlay/input.h \
	src/overlay/modules.c src/overlay/modules.h \
	src/overlay/option-list.c src/overlay/option-list.h \
	src/overlay/real.c src/overlay/real.h \
	src/overlay/registry.c src/overlay/registry.h \
	src/overlay/session.c src/overlay/session.h
libedgewise_so_LDFLAGS = -shared -Wl,--version-script=$(srcdir)/src/overlay/exports.map
libedgewise_so_LDADD = $(core_libs) -ldl
libedgewise_so_DEPENDENCIES = libcore.a src/overlay/exports.map

## The launcher, and its links under the clients' names.

bin_PROGRAMS = edgewise
edgewise_SOURCES = \
	src/launcher/doctor.c src/launcher/doctor.h \
	src/launcher/elf-file.c src/launcher/elf-file.h \
	src/launcher/install.c src/launcher/install.h \
	src/launcher/main.c \
	src/launcher/obstacle.c src/launcher/obstacle.h
edgewise_CPPFLAGS = $(AM_CPPFLAGS) -DOVERLAY_FOLDER_FROM_BIN='"$(call path_from,$(bindir),$(overlaydir))"'
edgewise_LDADD = $(GLIB_LIBS)
edgewise_probe_SOURCES = src/launcher/probe.c
edgewise_probe_LDADD = $(SIGROK_LIBS) $(GLIB_LIBS)

path_from = $(shell realpath --canonicalize-missing --no-symlinks --relative-to='$(1)' '$(2)')
clients = sigrok-cli pulseview

linkdir = $(overlaydir)/bin

all-local:
	@$(MKDIR_P) bin && for client in $(clients); do ln -sf ../edgewise bin/$$client; done
	@$(INSTALL_DATA) -C $(srcdir)/$(udev_rule) .

clean-local:
	rm -rf bin $(notdir $(udev_rule))

install-data-hook:
	$(MKDIR_P) '$(DESTDIR)$(linkdir)'
	for client in $(clients); do \
		ln -sf '$(call path_from,$(linkdir),$(bindir))/edgewise' '$(DESTDIR)$(linkdir)'/$$client || exit; \
	done

own_folders = $(linkdir) $(overlaydir) $(docdir)/docs $(docdir)/examples $(docdir)

uninstall-hook:
	for client in $(clients); do rm -f '$(DESTDIR)$(linkdir)'/$$client; done
	for folder in $(own_folders); do \
		[ ! -d '$(DESTDIR)'$$folder ] || rmdir --ignore-fail-on-non-empty '$(DESTDIR)'$$folder; \
	done

## What ties it into the system, and the manual.

# udev does not look under every prefix, so --doctor offers the copy beside the overlay.
udev_rule = contrib/60-edgewise.rules
dist_udevrules_DATA = $(udev_rule)
overlay_DATA = $(udev_rule)

desktopdir = $(datadir)/applications
dist_desktop_DATA = contrib/edgewise-pulseview.desktop
mimedir = $(datadir)/mime/packages
dist_mime_DATA = contrib/edgewise.xml
metainfodir = $(datadir)/metainfo
dist_metainfo_DATA = contrib/edgewise.metainfo.xml
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = contrib/completion/edgewise
dist_man_MANS = docs/edgewise.1
nobase_dist_doc_DATA = \
	README.md \
	docs/architecture.md \
	docs/csv.md \
	docs/inputs.md \
	docs/install.md \
	docs/outputs.md \
	docs/performance.md \
	docs/pulseview.png \
	docs/scanaplus.md \
	docs/troubleshooting.md \
	docs/simulations.md \
	examples/count-edges.c

## Tests. Each prints TAP, so that automake counts their cases.

unit_tests = \
	tests/unit/test-acquisition \
	tests/unit/test-csv-input \
	tests/unit/test-gate \
	tests/unit/test-import-properties \
	tests/unit/test-numbers \
	tests/unit/test-rate-choice \
	tests/unit/test-round-trips \
	tests/unit/test-spool \
	tests/unit/test-vcd-input \
	tests/unit/test-vector-code
client_tests = \
	tests/test_api.py \
	tests/test_export.py \
	tests/test_import_csv.py \
	tests/test_import_vcd.py \
	tests/test_install.py \
	tests/test_launcher.py \
	tests/test_pulseview.py \
	tests/test_readme.py \
	tests/test_sim.py \
	tests/test_usb.py

check_LIBRARIES = tests/unit/libsupport.a
tests_unit_libsupport_a_SOURCES = \
	tests/unit/capture.c tests/unit/capture.h \
	tests/unit/import-case.c tests/unit/import-case.h
LDADD = tests/unit/libsupport.a $(core_libs)

check_PROGRAMS = $(unit_tests) examples/count-edges tests/clients/sessions

# These clients know only libsigrok, as a user's program would.
examples_count_edges_LDADD = $(SIGROK_LIBS) $(GLIB_LIBS)
tests_clients_sessions_SOURCES = \
	tests/clients/sessions.c
tests_clients_sessions_LDADD = $(SIGROK_LIBS) $(GLIB_LIBS)

if HAVE_SIGROKCXX
check_PROGRAMS += tests/clients/cxx-client
tests_clients_cxx_client_SOURCES = tests/clients/cxx-client.cpp
tests_clients_cxx_client_CXXFLAGS = -Wall -Wextra $(WERROR) $(patsubst -I%,-isystem %,$(SIGROKCXX_CFLAGS))
tests_clients_cxx_client_LDADD = $(SIGROKCXX_LIBS)
endif

if HAVE_UMOCKDEV
check_PROGRAMS += tests/fake-scanaplus
tests_fake_scanaplus_CPPFLAGS = $(AM_CPPFLAGS) $(patsubst -I%,-isystem %,$(UMOCKDEV_CFLAGS))
tests_fake_scanaplus_LDADD = $(UMOCKDEV_LIBS)
endif

EXTRA_PROGRAMS = tests/fuzz/fuzz-import bench/workload
CLEANFILES = $(EXTRA_PROGRAMS)
tests_fuzz_fuzz_import_LDFLAGS = -fsanitize=fuzzer

TESTS = $(unit_tests) $(client_tests)
TEST_EXTENSIONS = .py
AM_TESTS_ENVIRONMENT = export EDGEWISE_BUILD='$(abs_builddir)' PYTHONDONTWRITEBYTECODE=1;
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
LOG_COMPILER = $(TEST_WRAPPER)
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = $(PYTHON) $(srcdir)/tests/run_tap.py

.PHONY: check-unit
check-unit:
	@$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(unit_tests)' check_PROGRAMS='$(unit_tests)'

## Benchmarks.

bench_workload_SOURCES = \
	bench/workload.c
bench_workload_LDADD = -lm

.PHONY: bench
bench: all bench/workload tests/fake-scanaplus
	PYTHONDONTWRITEBYTECODE=1 $(PYTHON) $(srcdir)/bench/run.py --build . $(BENCH_FLAGS)

EXTRA_DIST = $(client_tests) \
	.ci/aarch64 .ci/packages .ci/run .clang-format .clang-tidy \
	autogen.sh \
	bench/agreement.py \
	bench/capture.py \
	bench/datapath.v \
	bench/device.py \
	bench/growth.py \
	bench/harness.py \
	bench/inputs.py \
	bench/launcher.py \
	bench/report.py \
	bench/run.py \
	bench/session_file.py \
	bench/speed.py \
	contrib/check \
	contrib/demo \
	contrib/prepare.sh \
	contrib/screenshot \
	debian/changelog \
	debian/control \
	debian/copyright \
	debian/rules \
	debian/source/format \
	setup.cfg \
	src/overlay/exports.map \
	tests/data/uart.v \
	tests/fuzz/run \
	tests/fuzz/seeds-csv/changes.csv \
	tests/fuzz/seeds-csv/scope.csv \
	tests/fuzz/seeds-vcd/mixed.vcd \
	tests/glib-for-tsan.c \
	tests/pulseview.py \
	tests/run_tap.py \
	tests/support.py

include $(srcdir)/mk/input.am
include $(srcdir)/mk/csv.am
include $(srcdir)/mk/containers.am
include $(srcdir)/mk/decode.am
include $(srcdir)/mk/capture.am
include $(srcdir)/mk/saving.am
