/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-input.h"

#include "base/error.h"
#include "base/log.h"
#include "input/variables/dump.h"
#include "input/vcd/vcd-body.h"
#include "input/vcd/vcd-header.h"

enum { DEFAULT_TICKS_PER_SECOND = 1000000000 };

typedef struct {
	Dump dump;
	VcdTokens tokens;
	VcdHeaderParser *header_parser;
	uint64_t last_line;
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

static void close_reader(void *data)
{
	VcdReader *reader = data;

	vcd_body_free(reader->body);
	vcd_header_parser_free(reader->header_parser);
	vcd_tokens_clear(&reader->tokens);
	dump_clear(&reader->dump);
	g_free(reader);
}

static void *open_reader(const Options *options, Pipeline *pipeline, GError **error)
{
	VcdReader *reader = g_new0(VcdReader, 1);

	reader->header_parser = vcd_header_parser_new(&reader->dump.hierarchy);
	vcd_tokens_init(&reader->tokens);
	if (dump_init(&reader->dump, options, pipeline, error))
		return reader;
	close_reader(reader);
	return NULL;
}

static bool begin_body(VcdReader *reader, GError **error)
{
	const VcdHeader *header = vcd_header_parser_result(reader->header_parser);
	bool is_overruled = reader->dump.options.ticks_per_second;
	bool is_stated = header->ticks_per_second.numerator;

	if (header->bad_timescale && !is_overruled)
		return fail(
			error, ERROR_DATA,
			"%s cannot be read; give the ticks per second with samplerate_overwrite=",
			header->bad_timescale);
	if (!dump_begin(&reader->dump,
	                is_stated ? header->ticks_per_second
	                          : (Ratio){ DEFAULT_TICKS_PER_SECOND, 1 },
	                error))
		return false;
	if (!is_stated && !is_overruled)
		log_notice("line %" PRIu64
		           ": the declarations give no timescale, so 1 ns is assumed "
		           "(samplerate_overwrite= sets the ticks per second)",
		           reader->tokens.line);
	reader->body = vcd_body_new(header, &reader->dump);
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
	/* A pipe may rest now, with the client's trigger or limit among the runs so far. */
	return read_tokens(reader, error) &&
	       (!reader->body || run_batch_flush(&reader->dump.timeline.batch, error));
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
	return dump_finish(&((VcdReader *)data)->dump, error);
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
	.options = dump_option_specs,
	.recognises = recognises,
	.open = open_reader,
	.close = close_reader,
	.need = READS_TEXT,
	.stream = { .read = read_text, .end = end_text, .drain = drain, .line = current_line },
};
