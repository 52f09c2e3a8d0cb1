/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-input.h"

#include "base/error.h"
#include "base/log.h"
#include "input/vcd/vcd-body.h"

enum { DEFAULT_TICKS_PER_SECOND = 1000000000 };

typedef struct {
	VcdOptions options;
	ClientLimits limits;
	VcdTokens tokens;
	VcdHeaderParser *header_parser;
	uint64_t last_line;
	Token first_change; /* if it was that which ended the header; its text is ours */
	Ratio ticks_per_second;
	ChannelPlan *plan;
	VcdWiring wiring;
	VcdTimeline timeline;
	VcdBody *body;
} VcdReader;

static bool recognises(const char *text, size_t size)
{
	static const char *const keywords[] = { "$date",  "$version", "$timescale", "$comment",
		                                "$scope", "$var",     "$attrbegin" };
	VcdTokens tokens;
	Token token;
	bool found = false;

	vcd_tokens_init(&tokens);
	vcd_tokens_set_text(&tokens, text, size);
	/* Some tools print a line or two before the file proper; then its $end must follow. */
	for (size_t count = 0; !found && vcd_tokens_next(&tokens, &token, NULL) && token.size;
	     count++)
		for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
			found |=
				token_is(&token, keywords[i]) &&
				(!count || g_strstr_len(tokens.at, tokens.end - tokens.at, "$end"));
	vcd_tokens_clear(&tokens);
	return found;
}

static void *open_reader(const Options *options, const ClientLimits *limits, GError **error)
{
	g_autofree VcdReader *reader = g_new0(VcdReader, 1);

	if (!vcd_options_read(options, &reader->options, error))
		return NULL;
	reader->limits = *limits;
	reader->header_parser = vcd_header_parser_new();
	vcd_tokens_init(&reader->tokens);
	return g_steal_pointer(&reader);
}

static void close_reader(void *data)
{
	VcdReader *reader = data;

	vcd_body_free(reader->body);
	vcd_timeline_clear(&reader->timeline);
	vcd_wiring_clear(&reader->wiring);
	channel_plan_free(reader->plan);
	vcd_header_parser_free(reader->header_parser);
	vcd_tokens_clear(&reader->tokens);
	g_free((char *)reader->first_change.text);
	g_free(reader);
}

static bool settle_timescale(VcdReader *reader, const VcdHeader *header, GError **error)
{
	reader->ticks_per_second = header->ticks_per_second;
	if (reader->options.ticks_per_second) {
		reader->ticks_per_second = (Ratio){ reader->options.ticks_per_second, 1 };
	} else if (header->bad_timescale) {
		return fail(
			error, ERROR_DATA,
			"%s cannot be read; give the ticks per second with samplerate_overwrite=",
			header->bad_timescale);
	} else if (!header->ticks_per_second.numerator) {
		log_notice("line %" PRIu64
		           ": the declarations give no timescale, so 1 ns is assumed "
		           "(samplerate_overwrite= sets the ticks per second)",
		           reader->tokens.line);
		reader->ticks_per_second = (Ratio){ DEFAULT_TICKS_PER_SECOND, 1 };
	}
	return true;
}

static bool plan_channels(VcdReader *reader, GError **error)
{
	const VcdHeader *header = vcd_header_parser_result(reader->header_parser);
	g_autoptr(ChannelPlan) plan = channel_plan_new();

	if (!vcd_wiring_init(&reader->wiring, header, &reader->options, &reader->limits, plan,
	                     error) ||
	    !settle_timescale(reader, header, error))
		return false;
	reader->plan = g_steal_pointer(&plan);
	return true;
}

static bool read_declarations(VcdReader *reader, GError **error)
{
	VcdHeaderStatus status = VCD_HEADER_GOES_ON;
	Token token;

	while (status == VCD_HEADER_GOES_ON) {
		if (!vcd_tokens_next(&reader->tokens, &token, error))
			return false;
		if (!token.size)
			return true;
		reader->last_line = token.line;
		status = vcd_header_parser_take(reader->header_parser, &token, error);
	}
	if (status == VCD_HEADER_ENDED_BEFORE) {
		reader->first_change = token;
		reader->first_change.text = g_memdup2(token.text, token.size);
	}
	return status != VCD_HEADER_FAILED && plan_channels(reader, error);
}

static bool read_head(void *data, const char *text, size_t size, size_t *used, GError **error)
{
	VcdReader *reader = data;

	vcd_tokens_set_text(&reader->tokens, text, size);
	if (!read_declarations(reader, error))
		return false;
	*used = (size_t)(reader->tokens.at - text);
	return true;
}

static bool end_head(void *data, bool text_has_ended, GError **error)
{
	VcdReader *reader = data;

	if (!text_has_ended)
		return true;
	vcd_tokens_set_end(&reader->tokens);
	if (!read_declarations(reader, error))
		return false;
	if (!reader->last_line)
		return fail(error, ERROR_DATA, "the file is empty");
	return reader->plan || fail_at(error, reader->last_line,
	                               "the file ends before $enddefinitions: it is cut short, or "
	                               "is not a VCD file");
}

static ChannelPlan *take_plan(void *data)
{
	return g_steal_pointer(&((VcdReader *)data)->plan);
}

static VcdWindow window_of(const VcdOptions *options, Ratio ticks_per_second)
{
	VcdWindow window = {
		options->skip.is_given, given_time_ticks(&options->skip, ticks_per_second),
		options->stop.is_given ? given_time_ticks(&options->stop, ticks_per_second)
				       : UINT64_MAX,
		options->compress.is_given ? given_time_ticks(&options->compress, ticks_per_second)
					   : 0
	};

	if (unit_is_time(&options->compress.duration.unit))
		window.longest_gap = MAX(1, window.longest_gap / MAX(1, options->downsample));
	return window;
}

static bool begin_body(void *data, Feed *feed, GError **error)
{
	VcdReader *reader = data;
	const VcdOptions *options = &reader->options;
	const VcdHeader *header = vcd_header_parser_result(reader->header_parser);
	VcdWindow window = window_of(options, reader->ticks_per_second);
	TimeFacts facts = {
		.ticks_per_second = reader->ticks_per_second,
		.meaning = options->downsample ? TICKS_ARE_SAMPLES : TICKS_SUGGEST_RATE,
		.downsample = options->downsample,
		.remedies = "skip= and stop= for a part of the time, compress=1000 to shorten idle "
			    "time, or signals= for fewer signals"
	};

	if (!options->downsample && !options->ticks_per_second) {
		facts.stated_rate = header->stated_rate;
		facts.keeps_stated_rate = header->stated_rate_is_exact;
	}
	vcd_timeline_init(&reader->timeline, &window, &facts, feed);
	reader->body = vcd_body_new(&header->codes, &reader->wiring, &reader->timeline);
	return !reader->first_change.size ||
	       vcd_body_take(reader->body, &reader->first_change, error);
}

static bool read_body(void *data, const char *text, size_t size, GError **error)
{
	VcdReader *reader = data;

	vcd_tokens_set_text(&reader->tokens, text, size);
	return vcd_body_read(reader->body, &reader->tokens, error);
}

static bool end_body(void *data, GError **error)
{
	VcdReader *reader = data;

	vcd_tokens_set_end(&reader->tokens);
	return vcd_body_read(reader->body, &reader->tokens, error) &&
	       vcd_body_end(reader->body, error);
}

static bool drain(void *data, GError **error)
{
	return vcd_timeline_finish(&((VcdReader *)data)->timeline, error);
}

static uint64_t current_line(const void *data)
{
	return ((const VcdReader *)data)->tokens.line;
}

const InputFormat vcd_input = {
	.id = "vcd",
	.name = "VCD",
	.description = "Value Change Dump data",
	.extensions = (const char *const[]){ "vcd", "evcd", "vcd.gz", NULL },
	.options = vcd_option_specs,
	.recognises = recognises,
	.open = open_reader,
	.close = close_reader,
	.read_head = read_head,
	.end_head = end_head,
	.take_plan = take_plan,
	.begin_body = begin_body,
	.read_body = read_body,
	.end_body = end_body,
	.drain = drain,
	.line = current_line,
};
