/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-input.h"

#include "base/error.h"
#include "base/log.h"
#include "input/vcd/vcd-body.h"

enum { DEFAULT_TICKS_PER_SECOND = 1000000000 };

typedef struct {
	VcdOptions options;
	Pipeline *pipeline;
	VcdTokens tokens;
	VcdHeaderParser *header_parser;
	uint64_t last_line;
	Ratio ticks_per_second;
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

static void *open_reader(const Options *options, Pipeline *pipeline, GError **error)
{
	g_autofree VcdReader *reader = g_new0(VcdReader, 1);

	if (!vcd_options_read(options, &reader->options, error))
		return NULL;
	reader->pipeline = pipeline;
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
	vcd_header_parser_free(reader->header_parser);
	vcd_tokens_clear(&reader->tokens);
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

static TimeFacts time_facts(const VcdReader *reader, const VcdHeader *header)
{
	bool keeps_ticks = pipeline_options(reader->pipeline)->downsample;
	TimeFacts facts = {
		.ticks_per_second = reader->ticks_per_second,
		.meaning = keeps_ticks ? TICKS_ARE_SAMPLES : TICKS_SUGGEST_RATE,
		.remedies = "skip= and stop= for a part of the time, compress=1000 to shorten idle "
			    "time, or signals= for fewer signals"
	};

	if (!keeps_ticks && !reader->options.ticks_per_second) {
		facts.stated_rate = header->stated_rate;
		facts.keeps_stated_rate = header->stated_rate_is_exact;
	}
	return facts;
}

static bool begin_body(VcdReader *reader, GError **error)
{
	const VcdHeader *header = vcd_header_parser_result(reader->header_parser);
	g_autoptr(ChannelPlan) plan = channel_plan_new();

	if (!vcd_wiring_init(&reader->wiring, header, &reader->options, reader->pipeline, plan,
	                     error) ||
	    !settle_timescale(reader, header, error) ||
	    !pipeline_declare(reader->pipeline, g_steal_pointer(&plan), error))
		return false;

	TimeFacts facts = time_facts(reader, header);

	vcd_timeline_init(&reader->timeline, reader->pipeline, &facts, &reader->options.compress);
	reader->body = vcd_body_new(&header->codes, &reader->wiring, &reader->timeline);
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
	return status != VCD_HEADER_FAILED && begin_body(reader, error) &&
	       (status != VCD_HEADER_ENDED_BEFORE || vcd_body_take(reader->body, &token, error));
}

static bool read_tokens(VcdReader *reader, GError **error)
{
	return (reader->body || read_declarations(reader, error)) &&
	       (!reader->body || vcd_body_read(reader->body, &reader->tokens, error));
}

static bool read_text(void *data, const char *text, size_t size, GError **error)
{
	VcdReader *reader = data;

	vcd_tokens_set_text(&reader->tokens, text, size);
	return read_tokens(reader, error);
}

static bool end_text(void *data, GError **error)
{
	VcdReader *reader = data;

	vcd_tokens_set_end(&reader->tokens);
	if (!read_tokens(reader, error))
		return false;
	if (reader->body)
		return vcd_body_end(reader->body, error);
	if (!reader->last_line)
		return fail(error, ERROR_DATA, "the file is empty");
	return fail_at(
		error, reader->last_line,
		"the file ends before $enddefinitions: it is cut short, or is not a VCD file");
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
	.need = READS_TEXT,
	.stream = { .read = read_text, .end = end_text, .drain = drain, .line = current_line },
};
