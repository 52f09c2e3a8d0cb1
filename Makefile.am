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
	src/base/client-job.c src/base/client-job.h \
	src/base/client.c src/base/client.h \
	src/base/command-line.c src/base/command-line.h \
	src/base/cpu.h \
	src/base/error.c src/base/error.h \
	src/base/file-io.c src/base/file-io.h \
	src/base/interrupt.c src/base/interrupt.h \
	src/base/late-library.c src/base/late-library.h \
	src/base/log.c src/base/log.h \
	src/base/name-escape.c src/base/name-escape.h \
	src/base/options.c src/base/options.h \
	src/base/output-file.c src/base/output-file.h \
	src/base/packet-runs.c src/base/packet-runs.h \
	src/base/progress.c src/base/progress.h \
	src/base/si.c src/base/si.h \
	src/base/spool.c src/base/spool.h \
	src/base/words.h \
	src/base/workers.c src/base/workers.h \
	src/bus/bus.c src/bus/bus.h \
	src/bus/downsampler.c src/bus/downsampler.h \
	src/bus/expand-128.c \
	src/bus/expand-avx2.c \
	src/bus/expand-vector.h \
	src/bus/expand.c src/bus/expand.h \
	src/bus/frames.c src/bus/frames.h \
	src/bus/gate.c src/bus/gate.h \
	src/bus/history.c src/bus/history.h \
	src/bus/loss-watch.c src/bus/loss-watch.h \
	src/bus/mirror.c src/bus/mirror.h \
	src/bus/packets.c src/bus/packets.h \
	src/bus/runs.h \
	src/bus/stage-trigger.c src/bus/stage-trigger.h \
	src/bus/transform.c src/bus/transform.h \
	src/bus/trigger-pattern.c src/bus/trigger-pattern.h \
	src/bus/trigger.c src/bus/trigger.h \
	src/hardware/driver.c src/hardware/driver.h \
	src/hardware/scanaplus/acquisition.c src/hardware/scanaplus/acquisition.h \
	src/hardware/scanaplus/byte-queue.c src/hardware/scanaplus/byte-queue.h \
	src/hardware/scanaplus/file-link.c src/hardware/scanaplus/file-link.h \
	src/hardware/scanaplus/lag-watch.c src/hardware/scanaplus/lag-watch.h \
	src/hardware/scanaplus/link.h \
	src/hardware/scanaplus/protocol.c src/hardware/scanaplus/protocol.h \
	src/hardware/scanaplus/reader.c src/hardware/scanaplus/reader.h \
	src/hardware/scanaplus/samplerates.c src/hardware/scanaplus/samplerates.h \
	src/hardware/scanaplus/scanaplus.c src/hardware/scanaplus/scanaplus.h \
	src/hardware/scanaplus/settings.c src/hardware/scanaplus/settings.h \
	src/hardware/scanaplus/sim-link.c src/hardware/scanaplus/sim-link.h \
	src/hardware/scanaplus/sim-signals.c src/hardware/scanaplus/sim-signals.h \
	src/hardware/scanaplus/trigger-menus.c src/hardware/scanaplus/trigger-menus.h \
	src/hardware/scanaplus/usb-link.c src/hardware/scanaplus/usb-link.h \
	src/hardware/scanaplus/usb-scan.c src/hardware/scanaplus/usb-scan.h \
	src/hardware/scanaplus/usb-stream.c src/hardware/scanaplus/usb-stream.h \
	src/input/csv/cells/cell.c src/input/csv/cells/cell.h \
	src/input/csv/cells/heading.c src/input/csv/cells/heading.h \
	src/input/csv/cells/split.c src/input/csv/cells/split.h \
	src/input/csv/cells/time-of-day.c src/input/csv/cells/time-of-day.h \
	src/input/csv/columns/channels.c \
	src/input/csv/columns/clocks.c src/input/csv/columns/clocks.h \
	src/input/csv/columns/describe.c \
	src/input/csv/columns/kinds.c \
	src/input/csv/columns/profile.c src/input/csv/columns/profile.h \
	src/input/csv/columns/schema.c src/input/csv/columns/schema.h \
	src/input/csv/columns/time-columns.c \
	src/input/csv/csv-input.c src/input/csv/csv-input.h \
	src/input/csv/csv-options.c src/input/csv/csv-options.h \
	src/input/csv/layout/align.c \
	src/input/csv/layout/dialect.c \
	src/input/csv/layout/headings.c \
	src/input/csv/layout/layout.h \
	src/input/csv/layout/outline.c \
	src/input/csv/layout/row-judge.c src/input/csv/layout/row-judge.h \
	src/input/csv/layout/settings.c src/input/csv/layout/settings.h \
	src/input/csv/layout/table.c src/input/csv/layout/table.h \
	src/input/csv/rows/block.c src/input/csv/rows/block.h \
	src/input/csv/rows/converters.c \
	src/input/csv/rows/fast-path.h \
	src/input/csv/rows/form.h \
	src/input/csv/rows/forms.c \
	src/input/csv/rows/pieces.c \
	src/input/csv/rows/rows.c src/input/csv/rows/rows.h \
	src/input/csv/rows/value.c src/input/csv/rows/value.h \
	src/input/csv/time/clock.c src/input/csv/time/clock.h \
	src/input/csv/time/resample.c \
	src/input/csv/time/spacing.c \
	src/input/csv/time/time-axis.h \
	src/input/csv/time/timing.c src/input/csv/time/timing.h \
	src/input/csv/vendors/sigrok.c \
	src/input/csv/vendors/vendors.c src/input/csv/vendors/vendors.h \
	src/input/dsl/bit-planes.c src/input/dsl/bit-planes.h \
	src/input/dsl/dsl-header.c src/input/dsl/dsl-header.h \
	src/input/dsl/dsl-input.c src/input/dsl/dsl-input.h \
	src/input/foreign/foreign-file.c src/input/foreign/foreign-file.h \
	src/input/format.h \
	src/input/fst/fst-change.c src/input/fst/fst-change.h \
	src/input/fst/fst-cursor.h \
	src/input/fst/fst-ending.c src/input/fst/fst-ending.h \
	src/input/fst/fst-file.c src/input/fst/fst-file.h \
	src/input/fst/fst-input.c src/input/fst/fst-input.h \
	src/input/fst/fst-merge.c src/input/fst/fst-merge.h \
	src/input/fst/fst-names.c src/input/fst/fst-names.h \
	src/input/fst/fst-pauses.c src/input/fst/fst-pauses.h \
	src/input/fst/fst-tile.c src/input/fst/fst-tile.h \
	src/input/fst/fst-unpack.c src/input/fst/fst-unpack.h \
	src/input/fst/fst-values.c src/input/fst/fst-values.h \
	src/input/import.c src/input/import.h \
	src/input/numbers/cursor.h \
	src/input/numbers/decimal-fast.h \
	src/input/numbers/decimal.c src/input/numbers/decimal.h \
	src/input/numbers/units.c src/input/numbers/units.h \
	src/input/sal/sal-channel.c src/input/sal/sal-channel.h \
	src/input/sal/sal-input.c src/input/sal/sal-input.h \
	src/input/sal/sal-meta.c src/input/sal/sal-meta.h \
	src/input/source/byte-sink.h \
	src/input/source/charset.c src/input/source/charset.h \
	src/input/source/gunzip.c src/input/source/gunzip.h \
	src/input/source/prefetch.c src/input/source/prefetch.h \
	src/input/source/seekable-file.c src/input/source/seekable-file.h \
	src/input/source/text-decoder.c src/input/source/text-decoder.h \
	src/input/srzip/sr-metadata.c src/input/srzip/sr-metadata.h \
	src/input/srzip/sr-sender.c src/input/srzip/sr-sender.h \
	src/input/srzip/sr-streams.c src/input/srzip/sr-streams.h \
	src/input/srzip/srzip-input.c src/input/srzip/srzip-input.h \
	src/input/stages/backlog.c src/input/stages/backlog.h \
	src/input/stages/block-runs.c src/input/stages/block-runs.h \
	src/input/stages/cancellation.h \
	src/input/stages/channel-plan.c src/input/stages/channel-plan.h \
	src/input/stages/delivery.c src/input/stages/delivery.h \
	src/input/stages/feed.c src/input/stages/feed.h \
	src/input/stages/pipeline-control.h \
	src/input/stages/pipeline.c src/input/stages/pipeline.h \
	src/input/stages/run-batch.c src/input/stages/run-batch.h \
	src/input/stages/selection.c src/input/stages/selection.h \
	src/input/stages/shared-options.c src/input/stages/shared-options.h \
	src/input/stages/signal-filter.c src/input/stages/signal-filter.h \
	src/input/stages/state-bits.h \
	src/input/stages/thinning.c src/input/stages/thinning.h \
	src/input/stages/threshold-choice.c src/input/stages/threshold-choice.h \
	src/input/stages/threshold-option.c src/input/stages/threshold-option.h \
	src/input/stages/threshold.c src/input/stages/threshold.h \
	src/input/stages/two-levels.c src/input/stages/two-levels.h \
	src/input/stages/window.c src/input/stages/window.h \
	src/input/timebase/change-log.c src/input/timebase/change-log.h \
	src/input/timebase/clock-search.c src/input/timebase/clock-search.h \
	src/input/timebase/rate-choice.c src/input/timebase/rate-choice.h \
	src/input/timebase/rounding.c src/input/timebase/rounding.h \
	src/input/timebase/sampling.c src/input/timebase/sampling.h \
	src/input/timebase/time-facts.h \
	src/input/timebase/timebase.c src/input/timebase/timebase.h \
	src/input/timebase/varint-spool.c src/input/timebase/varint-spool.h \
	src/input/variables/bit-scan-avx2.c \
	src/input/variables/bit-scan.c src/input/variables/bit-scan.h \
	src/input/variables/dump-options.c src/input/variables/dump-options.h \
	src/input/variables/dump.c src/input/variables/dump.h \
	src/input/variables/hierarchy.c src/input/variables/hierarchy.h \
	src/input/variables/naming.c src/input/variables/naming.h \
	src/input/variables/timeline.c src/input/variables/timeline.h \
	src/input/variables/values.c src/input/variables/values.h \
	src/input/variables/wiring.c src/input/variables/wiring.h \
	src/input/vcd/time-shape.h \
	src/input/vcd/vcd-body.c src/input/vcd/vcd-body.h \
	src/input/vcd/vcd-codes.c src/input/vcd/vcd-codes.h \
	src/input/vcd/vcd-fast.c src/input/vcd/vcd-fast.h \
	src/input/vcd/vcd-header.c src/input/vcd/vcd-header.h \
	src/input/vcd/vcd-input.c src/input/vcd/vcd-input.h \
	src/input/vcd/vcd-narrow.c src/input/vcd/vcd-narrow.h \
	src/input/vcd/vcd-tokens.c src/input/vcd/vcd-tokens.h \
	src/input/vcd/vcd-value.c src/input/vcd/vcd-value.h \
	src/input/vcd/vcd-variable.c src/input/vcd/vcd-variable.h \
	src/input/zip/archive.c src/input/zip/archive.h \
	src/input/zip/damage.c src/input/zip/damage.h \
	src/input/zip/deflate-tokens.c src/input/zip/deflate-tokens.h \
	src/input/zip/folded-bytes.c src/input/zip/folded-bytes.h \
	src/input/zip/key-member.c src/input/zip/key-member.h \
	src/input/zip/level-runs.c src/input/zip/level-runs.h \
	src/input/zip/libzip-source.c src/input/zip/libzip-source.h \
	src/input/zip/local-headers.c src/input/zip/local-headers.h \
	src/input/zip/member-cache.c src/input/zip/member-cache.h \
	src/input/zip/member-reader.c src/input/zip/member-reader.h \
	src/input/zip/member.h \
	src/input/zip/named-channels.c src/input/zip/named-channels.h \
	src/input/zip/quiet-member.c src/input/zip/quiet-member.h \
	src/input/zip/sample-stream.c src/input/zip/sample-stream.h \
	src/input/zip/unpacker.c src/input/zip/unpacker.h \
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
	src/output/sample-queue.c src/output/sample-queue.h \
	src/output/samples.h \
	src/output/srzip/chunk-writer.c src/output/srzip/chunk-writer.h \
	src/output/srzip/chunk.c src/output/srzip/chunk.h \
	src/output/srzip/deflater.c src/output/srzip/deflater.h \
	src/output/srzip/run-deflate.c src/output/srzip/run-deflate.h \
	src/output/srzip/srzip-output.c src/output/srzip/srzip-output.h \
	src/output/srzip/zip-file.c src/output/srzip/zip-file.h \
	src/output/srzip/zip-records.c src/output/srzip/zip-records.h \
	src/output/text-out.c src/output/text-out.h \
	src/output/vcd-output.c src/output/vcd-output.h \
	src/output/writer.h

## The overlay. It is only ever preloaded, so it needs no version, no headers and no libtool.

overlaydir = $(pkglibdir)
overlay_PROGRAMS = libedgewise.so edgewise-probe
libedgewise_so_SOURCES = \
	src/overlay/annotation-buffer.c src/overlay/annotation-buffer.h \
	src/overlay/api-config.c \
	src/overlay/api-context.c \
	src/overlay/api-decode.c \
	src/overlay/api-device.c \
	src/overlay/api-input-scan.c \
	src/overlay/api-input.c src/overlay/api-input.h \
	src/overlay/api-output.c \
	src/overlay/api-session-load.c \
	src/overlay/api-session.c \
	src/overlay/api-text.c \
	src/overlay/clients/client-file.c src/overlay/clients/client-file.h \
	src/overlay/clients/intake.c src/overlay/clients/intake.h \
	src/overlay/clients/late-device.c src/overlay/clients/late-device.h \
	src/overlay/clients/pulseview-settings.c src/overlay/clients/pulseview-settings.h \
	src/overlay/decode-library.c src/overlay/decode-library.h \
	src/overlay/decoder-channels.c src/overlay/decoder-channels.h \
	src/overlay/decoding.c src/overlay/decoding.h \
	src/overlay/device.c src/overlay/device.h \
	src/overlay/driver-list.c src/overlay/driver-list.h \
	src/overlay/failure.c src/overlay/failure.h \
	src/overlay/frame-decoding.c src/overlay/frame-decoding.h \
	src/overlay/input-device.c src/overlay/input-device.h \
	src/overlay/input.c src/overlay/input.h \
	src/overlay/modules.c src/overlay/modules.h \
	src/overlay/option-list.c src/overlay/option-list.h \
	src/overlay/output-tap.c src/overlay/output-tap.h \
	src/overlay/output.c src/overlay/output.h \
	src/overlay/real.c src/overlay/real.h \
	src/overlay/recognition.c src/overlay/recognition.h \
	src/overlay/registry.c src/overlay/registry.h \
	src/overlay/session-file.c src/overlay/session-file.h \
	src/overlay/session.c src/overlay/session.h \
	src/overlay/stock-output.c src/overlay/stock-output.h
libedgewise_so_LDFLAGS = -shared -Wl,--version-script=$(srcdir)/src/overlay/exports.map
libedgewise_so_LDADD = $(core_libs) -ldl
libedgewise_so_DEPENDENCIES = libcore.a src/overlay/exports.map

# The overlay loads this when a client starts to decode. Python's symbols come from the client.
overlay_PROGRAMS += libedgewise-decode.so
libedgewise_decode_so_SOURCES = \
	src/decode/change-scan.c src/decode/change-scan.h \
	src/decode/conditions.c src/decode/conditions.h \
	src/decode/engine.c src/decode/engine.h \
	src/decode/hand-over.c src/decode/hand-over.h \
	src/decode/instance.c src/decode/instance.h \
	src/decode/methods.c src/decode/methods.h \
	src/decode/put.c src/decode/put.h \
	src/decode/python.h \
	src/decode/search.c src/decode/search.h \
	src/decode/wait.c src/decode/wait.h
libedgewise_decode_so_LDFLAGS = -shared
libedgewise_decode_so_LDADD = $(GLIB_LIBS)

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
	docs/captures.md \
	docs/csv.md \
	docs/decoding.md \
	docs/inputs.md \
	docs/install.md \
	docs/outputs.md \
	docs/performance.md \
	docs/pulseview.png \
	docs/scanaplus.md \
	docs/simulations.md \
	docs/troubleshooting.md \
	examples/count-edges.c

## Tests. Each prints TAP, so that automake counts their cases.

unit_tests = \
	tests/unit/test-acquisition \
	tests/unit/test-change-scan \
	tests/unit/test-csv-dressing \
	tests/unit/test-csv-evidence \
	tests/unit/test-csv-input \
	tests/unit/test-csv-properties \
	tests/unit/test-dsl-input \
	tests/unit/test-fst-input \
	tests/unit/test-gate \
	tests/unit/test-gate-hunting \
	tests/unit/test-import-properties \
	tests/unit/test-long-runs \
	tests/unit/test-numbers \
	tests/unit/test-rate-choice \
	tests/unit/test-round-trips \
	tests/unit/test-sal-input \
	tests/unit/test-shared-options \
	tests/unit/test-spool \
	tests/unit/test-srzip-input \
	tests/unit/test-trigger-pattern \
	tests/unit/test-unpacking \
	tests/unit/test-vcd-input \
	tests/unit/test-vector-code
client_tests = \
	tests/test_api.py \
	tests/test_decode.py \
	tests/test_decode_pulseview.py \
	tests/test_export.py \
	tests/test_hunting.py \
	tests/test_import_captures.py \
	tests/test_import_csv.py \
	tests/test_import_fst.py \
	tests/test_import_time.py \
	tests/test_import_vcd.py \
	tests/test_install.py \
	tests/test_launcher.py \
	tests/test_long_runs.py \
	tests/test_pulseview.py \
	tests/test_pulseview_captures.py \
	tests/test_pulseview_drawing.py \
	tests/test_pulseview_hunting.py \
	tests/test_pulseview_settings.py \
	tests/test_readme.py \
	tests/test_saving.py \
	tests/test_session_writes.py \
	tests/test_signals.py \
	tests/test_sim.py \
	tests/test_usb.py

check_LIBRARIES = tests/unit/libsupport.a
tests_unit_libsupport_a_SOURCES = \
	tests/unit/capture.c tests/unit/capture.h \
	tests/unit/import-case.c tests/unit/import-case.h \
	tests/unit/zip-case.c tests/unit/zip-case.h \
	tests/unit/zip-writer.c tests/unit/zip-writer.h
LDADD = tests/unit/libsupport.a $(core_libs)

check_PROGRAMS = $(unit_tests) \
	examples/count-edges \
	tests/clients/convert \
	tests/clients/decoding \
	tests/clients/later-libsigrokdecode.so \
	tests/clients/session-file \
	tests/clients/sessions
tests_unit_test_change_scan_SOURCES = tests/unit/test-change-scan.c src/decode/change-scan.c

# These clients know only libsigrok, as a user's program would.
examples_count_edges_LDADD = $(SIGROK_LIBS) $(GLIB_LIBS)
tests_clients_sessions_SOURCES = \
	tests/clients/sessions.c
tests_clients_sessions_LDADD = $(SIGROK_LIBS) $(GLIB_LIBS)
tests_clients_convert_LDADD = $(SIGROK_LIBS) $(GLIB_LIBS)
tests_clients_session_file_LDADD = $(SIGROK_LIBS) $(GLIB_LIBS)
tests_clients_decoding_LDADD = $(DECODE_LIBS) $(GLIB_LIBS)

tests_clients_later_libsigrokdecode_so_SOURCES = tests/clients/later-libsigrokdecode.c
tests_clients_later_libsigrokdecode_so_LDFLAGS = -shared
tests_clients_later_libsigrokdecode_so_LDADD =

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

EXTRA_PROGRAMS = tests/fuzz/fuzz-import tests/fuzz/fuzz-zip bench/workload
CLEANFILES = $(EXTRA_PROGRAMS)
tests_fuzz_fuzz_import_LDFLAGS = -fsanitize=fuzzer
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
	bench/capture.py \
	bench/datapath.v \
	bench/decoding.py \
	bench/device.py \
	bench/growth.py \
	bench/harness.py \
	bench/inputs.py \
	bench/launcher.py \
	bench/reopening.py \
	bench/report.py \
	bench/run.py \
	bench/session_file.py \
	bench/speed.py \
	bench/tables.py \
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
	src/overlay/exports.map \
	tests/captures.py \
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
	tests/fuzz/seeds-sal/two-versions.members \
	tests/fuzz/seeds-srzip/mixed.members \
	tests/fuzz/seeds-srzip/quiet.members \
	tests/fuzz/seeds-vcd/mixed.vcd \
	tests/glib-for-tsan.c \
	tests/pulseview.py \
	tests/run_tap.py \
	tests/support.py
