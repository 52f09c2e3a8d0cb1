# Other projects' headers are system headers here, so that our warnings do not apply to them.
library_flags = $(GLIB_CFLAGS) $(SIGROK_CFLAGS) $(FTDI_CFLAGS) $(ISAL_CFLAGS) $(ZLIB_CFLAGS) \
	$(ZIP_CFLAGS) $(JSON_CFLAGS) $(LZ4_CFLAGS) $(GIO_CFLAGS) $(DECODE_CFLAGS)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(patsubst -I%,-isystem %,$(sort $(library_flags)))
ARFLAGS = cr
AM_CFLAGS = -std=c11 -fPIC -fvisibility=hidden -pthread -Wall -Wextra -Wshadow -Wformat=2 \
	-Wmissing-prototypes -Wstrict-prototypes -Wvla $(WERROR)

## Everything below the overlay. The unit tests link with it too.

noinst_LIBRARIES = libcore.a
core_libs = libcore.a $(SIGROK_LIBS) $(FTDI_LIBS) $(ISAL_LIBS) $(ZLIB_LIBS) $(ZIP_LIBS) $(GLIB_LIBS) -lm
libcore_a_SOURCES =
include src/base/sources.am
include src/runs/sources.am
include src/protocols/sources.am
include src/bus/sources.am
include src/hardware/sources.am
include src/input/sources.am
include src/output/sources.am

## The overlay. It is only ever preloaded, so it needs no version, no headers and no libtool.

overlaydir = $(pkglibdir)
overlay_PROGRAMS = libedgewise.so edgewise-probe
libedgewise_so_SOURCES =
include src/overlay/sources.am
libedgewise_so_LDFLAGS = -shared -Wl,--version-script=$(srcdir)/src/overlay/wrappers/exports.map
libedgewise_so_LDADD = $(core_libs) -ldl
libedgewise_so_DEPENDENCIES = libcore.a src/overlay/wrappers/exports.map

# The overlay loads this when a client starts to decode. Python's symbols come from the client.
overlay_PROGRAMS += libedgewise-decode.so
libedgewise_decode_so_SOURCES =
include src/decode/sources.am
libedgewise_decode_so_LDFLAGS = -shared
libedgewise_decode_so_LDADD = libcore.a $(GLIB_LIBS) -lm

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
	CHANGELOG.md \
	README.md \
	docs/architecture.md \
	docs/captures.md \
	docs/csv.md \
	docs/decoding.md \
	docs/inputs.md \
	docs/inspect.md \
	docs/install.md \
	docs/outputs.md \
	docs/performance.md \
	docs/pulseview.png \
	docs/scanaplus.md \
	docs/simulations.md \
	docs/triggers.md \
	docs/transactions.md \
	docs/troubleshooting.md \
	examples/count-edges.c

## Tests. Each prints TAP, so that automake counts their cases.

unit_tests = \
	tests/unit/test-acquisition \
	tests/unit/test-can \
	tests/unit/test-change-scan \
	tests/unit/test-csv-dressing \
	tests/unit/test-csv-evidence \
	tests/unit/test-csv-input \
	tests/unit/test-csv-properties \
	tests/unit/test-dsl-input \
	tests/unit/test-fst-input \
	tests/unit/test-gap-watch \
	tests/unit/test-gate \
	tests/unit/test-gate-hunting \
	tests/unit/test-i2c \
	tests/unit/test-import-properties \
	tests/unit/test-inspect-buses \
	tests/unit/test-inspect-measurements \
	tests/unit/test-long-runs \
	tests/unit/test-numbers \
	tests/unit/test-open-drain \
	tests/unit/test-protocol-noise \
	tests/unit/test-rate-choice \
	tests/unit/test-round-trips \
	tests/unit/test-sal-input \
	tests/unit/test-shared-options \
	tests/unit/test-spi \
	tests/unit/test-spool \
	tests/unit/test-srzip-input \
	tests/unit/test-transaction-properties \
	tests/unit/test-transactions \
	tests/unit/test-trigger-pattern \
	tests/unit/test-uart \
	tests/unit/test-unpacking \
	tests/unit/test-vcd-input \
	tests/unit/test-vector-code
client_tests = \
	tests/test_api.py \
	tests/test_decode.py \
	tests/test_decode_in_c.py \
	tests/test_decode_pulseview.py \
	tests/test_decoder_arguments.py \
	tests/test_export.py \
	tests/test_file_switches.py \
	tests/test_formats.py \
	tests/test_hunting.py \
	tests/test_import_captures.py \
	tests/test_import_csv.py \
	tests/test_import_fst.py \
	tests/test_import_shrinking.py \
	tests/test_import_tail.py \
	tests/test_import_time.py \
	tests/test_import_vcd.py \
	tests/test_inspect.py \
	tests/test_install.py \
	tests/test_launcher.py \
	tests/test_long_runs.py \
	tests/test_marks.py \
	tests/test_pulseview.py \
	tests/test_pulseview_captures.py \
	tests/test_pulseview_drawing.py \
	tests/test_pulseview_hunting.py \
	tests/test_pulseview_notifications.py \
	tests/test_pulseview_settings.py \
	tests/test_readme.py \
	tests/test_saving.py \
	tests/test_session_writes.py \
	tests/test_signals.py \
	tests/test_sim.py \
	tests/test_tables.py \
	tests/test_usb.py

check_LIBRARIES = tests/unit/libsupport.a
tests_unit_libsupport_a_SOURCES = \
	tests/unit/bus-case.c tests/unit/bus-case.h \
	tests/unit/can-encoder.c tests/unit/can-encoder.h \
	tests/unit/capture.c tests/unit/capture.h \
	tests/unit/event-log.c tests/unit/event-log.h \
	tests/unit/import-case.c tests/unit/import-case.h \
	tests/unit/probe-buses.c tests/unit/probe-lookalikes.c tests/unit/probe-signals.h \
	tests/unit/probe-case.c tests/unit/probe-case.h \
	tests/unit/traffic.c tests/unit/traffic.h \
	tests/unit/wave.c tests/unit/wave.h \
	tests/unit/zip-case.c tests/unit/zip-case.h \
	tests/unit/zip-writer.c tests/unit/zip-writer.h
LDADD = tests/unit/libsupport.a $(core_libs)

check_PROGRAMS = $(unit_tests) \
	examples/count-edges \
	tests/clients/busy-computer.so \
	tests/clients/convert \
	tests/clients/decoder-outputs \
	tests/clients/decoding \
	tests/clients/later-libsigrokdecode.so \
	tests/clients/session-file \
	tests/clients/sessions

# These clients know only libsigrok, as a user's program would.
examples_count_edges_LDADD = $(SIGROK_LIBS) $(GLIB_LIBS)
tests_clients_sessions_SOURCES = \
	tests/clients/sessions.c
tests_clients_sessions_LDADD = $(SIGROK_LIBS) $(GLIB_LIBS)
tests_clients_convert_LDADD = $(SIGROK_LIBS) $(GLIB_LIBS)
tests_clients_session_file_LDADD = $(SIGROK_LIBS) $(GLIB_LIBS)
tests_clients_decoder_outputs_LDADD = $(DECODE_LIBS) $(GLIB_LIBS)
tests_clients_decoding_LDADD = $(DECODE_LIBS) $(GLIB_LIBS)

tests_clients_later_libsigrokdecode_so_SOURCES = tests/clients/later-libsigrokdecode.c
tests_clients_later_libsigrokdecode_so_LDFLAGS = -shared
tests_clients_later_libsigrokdecode_so_LDADD =

tests_clients_busy_computer_so_SOURCES = tests/clients/busy-computer.c
tests_clients_busy_computer_so_LDFLAGS = -shared
tests_clients_busy_computer_so_LDADD =

check_PROGRAMS += tests/fake-notifications
tests_fake_notifications_LDADD = $(GIO_LIBS)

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

EXTRA_PROGRAMS = tests/fuzz/fuzz-import tests/fuzz/fuzz-pattern tests/fuzz/fuzz-protocol \
	tests/fuzz/fuzz-zip bench/workload
CLEANFILES = $(EXTRA_PROGRAMS)
tests_fuzz_fuzz_import_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzz_pattern_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzz_protocol_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzz_zip_LDFLAGS = -fsanitize=fuzzer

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
	.ci/aarch64 \
	.ci/packages \
	.ci/run \
	.clang-format \
	.clang-tidy \
	autogen.sh \
	bench/agreement.py \
	bench/buses.py \
	bench/capture.py \
	bench/datapath.v \
	bench/decoding.py \
	bench/device.py \
	bench/growth.py \
	bench/harness.py \
	bench/inputs.py \
	bench/inspection.py \
	bench/launcher.py \
	bench/reopening.py \
	bench/report.py \
	bench/run.py \
	bench/session_file.py \
	bench/sources.py \
	bench/speed.py \
	bench/tables.py \
	bench/transactions.py \
	bench/waiting.py \
	contrib/check \
	contrib/demo \
	contrib/prepare.sh \
	contrib/screenshot \
	debian/changelog \
	debian/control \
	debian/copyright \
	debian/edgewise.lintian-overrides \
	debian/rules \
	debian/source/format \
	setup.cfg \
	src/overlay/wrappers/exports.map \
	tests/captures.py \
	tests/data/decoders/echo/__init__.py \
	tests/data/decoders/echo/pd.py \
	tests/data/decoders/faulty/__init__.py \
	tests/data/decoders/faulty/pd.py \
	tests/data/decoders/wanderer/__init__.py \
	tests/data/decoders/wanderer/pd.py \
	tests/data/kinds.v \
	tests/data/uart.v \
	tests/fuzz/run \
	tests/fuzz/seeds-csv/buses.csv \
	tests/fuzz/seeds-csv/changes.csv \
	tests/fuzz/seeds-csv/scope.csv \
	tests/fuzz/seeds-csv/two-times.csv \
	tests/fuzz/seeds-dsl/logic.members \
	tests/fuzz/seeds-pattern \
	tests/fuzz/seeds-sal/two-versions.members \
	tests/fuzz/seeds-srzip/mixed.members \
	tests/fuzz/seeds-srzip/quiet.members \
	tests/fuzz/seeds-vcd/mixed.vcd \
	tests/glib-for-tsan.c \
	tests/pulseview.py \
	tests/run_tap.py \
	tests/support.py \
	tests/traffic.py
