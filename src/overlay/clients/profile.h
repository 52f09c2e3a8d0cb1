/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that is particular to one client: what it can take, its habits, and our steps beside its. */
#pragma once

#include <libsigrok/libsigrok.h>

#include "base/client-limits.h"
#include "bus/packets.h"

typedef enum { FORMAT_READS, FORMAT_WRITES, FORMAT_USES } FormatUse;

typedef struct DecodingHooks DecodingHooks;
typedef struct OutputHooks OutputHooks;

typedef struct {
	ClientLimits (*limits)(void);
	/* Asked when a source starts. Without it, packets are small and plain. */
	PacketStyle (*packet_style)(void);

	/* It ends after one job and ignores most error codes, so a failure is kept for its exit. */
	bool does_one_job;
	/* It would not notice a full disk, so we write its files. */
	bool ignores_write_errors;
	/* It prints the text of an output that has no file, so we may do that in its place. */
	bool prints_output;
	/* It shows through the analog output each packet for which the chosen one has no text. */
	bool falls_back_on_analog;
	/* It checks neither that an output was made nor how the end packet was taken. */
	bool checks_only_sample_packets;
	/* Of all ways to open a file, it shows only why sr_session_load() has failed. */
	bool shows_only_load_errors;
	/* It has no field for a setting that is text, so drivers offer their menus. */
	bool needs_menus;
	/* It wants the channels after the first piece of a file, so we read ahead in that file. */
	bool wants_channels_early;
	/* The default main context is that of its windows, and sessions run on other threads. */
	bool has_gui_loop;

	/* Any of these may be NULL. */
	/* The code that it is to get for ours, from a call that starts or runs a source. */
	int (*status_for)(int status);
	void (*after_init)(void);
	void (*after_exit)(void);
	/* Whether the header that its outputs get has the time of a device's first sample. */
	bool (*starts_at_once)(void);
	/* Whether it is to open a session file as an input, with options. */
	bool (*imports_session_files)(void);
	/* The id of the output that it is to get when it asks for this one. */
	const char *(*output_id_for)(const char *id);
	/* The options that the user typed for that format, in place of those it passes; or NULL. */
	GHashTable *(*typed_options)(FormatUse use, const char *id);
	void (*after_session_load)(struct sr_context *context, const char *path, bool is_too_large);
	/* A source is about to start. `device` is NULL for the input of a stock format. */
	void (*before_samples)(struct sr_dev_inst *device);
	/*
	 * Around a run's first logic packet and its first analog one, unless the client has asked
	 * for a stop and so waits for the run.
	 */
	void (*before_first_packet)(void);
	void (*after_first_packet)(void);
	void (*before_decoding_session)(void);
	void (*before_devices_are_removed)(struct sr_session *session);
	const struct InputTakeover *input_takeover;
	const DecodingHooks *decoding;
	const OutputHooks *outputs;
	/* Datafeed callbacks that go before the client's own. Ends with NULL. */
	const sr_datafeed_callback *first_callbacks;
} ClientProfile;
