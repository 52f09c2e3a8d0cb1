/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The file is in the INI form of Qt's settings. */
#include "output/inspect/report/report.h"

/* libsigrokdecode's SRD_INITIAL_PIN_SAME_AS_SAMPLE0. Without the key, PulseView assumes low. */
enum { INITIAL_LEVEL_OF_FIRST_SAMPLE = 2 };

/* Qt reads on through all hex digits after \x, so such a digit needs an escape too. */
static void write_text(TextOut *out, const char *text)
{
	g_autofree gunichar2 *units = g_utf8_to_utf16(text, -1, NULL, NULL, NULL);
	bool follows_escape = false;

	/* A single @ would begin a value of another type. */
	text_out_printf(out, "\"%s", *text == '@' ? "@" : "");
	for (const gunichar2 *at = units; at && *at; at++) {
		follows_escape = *at < ' ' || *at > '~' || *at == '"' || *at == '\\' ||
		                 (follows_escape && g_ascii_isxdigit(*at));
		if (follows_escape)
			text_out_printf(out, "\\x%x", *at);
		else
			text_out_printf(out, "%c", *at);
	}
	text_out_printf(out, "\"\n");
}

/* PulseView keeps a value as the bytes of its GVariant. */
static void write_option(TextOut *out, size_t place, const DecoderOption *option)
{
	const uint8_t *bytes = g_variant_get_data(option->value);

	text_out_printf(out, "decoder0\\option%zu\\name=%s\n", place, option->id);
	text_out_printf(out, "decoder0\\option%zu\\type=%s\n", place,
	                g_variant_get_type_string(option->value));
	text_out_printf(out, "decoder0\\option%zu\\value=@ByteArray(", place);
	for (size_t i = 0; i < g_variant_get_size(option->value); i++)
		text_out_printf(out, "\\x%x", bytes[i]);
	text_out_printf(out, ")\n");
}

static void write_decoder(TextOut *out, const Finding *finding)
{
	size_t pins = MOST_PINS;

	text_out_printf(
		out, "name=%s\nenabled=true\ndecoders=1\ndecoder0\\id=%s\ndecoder0\\options=%zu\n",
		finding->title, finding->decoder, finding->option_count);
	for (size_t i = 0; i < finding->option_count; i++)
		write_option(out, i, &finding->options[i]);
	while (!finding->pins[pins - 1].id)
		pins--;
	text_out_printf(out, "channels=%zu\n", pins);
	for (size_t i = 0; i < pins; i++) {
		text_out_printf(out, "channel%zu\\initial_pin_state=%d\n", i,
		                INITIAL_LEVEL_OF_FIRST_SAMPLE);
		if (finding->pins[i].id) {
			text_out_printf(out, "channel%zu\\assigned_signal_name=", i);
			write_text(out, finding->pins[i].name);
		}
	}
}

void write_setup_file(TextOut *out, const GPtrArray *findings)
{
	text_out_printf(out, "[General]\ndecode_signals=%u\n", findings->len);
	for (guint i = 0; i < findings->len; i++) {
		text_out_printf(out, "\n[decode_signal%u]\n", i);
		write_decoder(out, g_ptr_array_index(findings, i));
	}
}
