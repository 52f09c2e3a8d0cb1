/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/vcd/vcd-head.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/name-escape.h"
#include "config.h"

enum {
	FINEST_EXPONENT = 15,
	ASSUMED_RATE = 1000000000,
	CODE_LETTERS = '~' - '!' + 1,
	MAX_IDENTIFIER_LETTERS = 1024
};

CodeLine vcd_code(size_t number)
{
	CodeLine code = { 0 };

	for (number++; number; number = (number - 1) / CODE_LETTERS)
		code.text[code.size++] = (char)('!' + (number - 1) % CODE_LETTERS);
	code.text[code.size++] = '\n';
	return code;
}

/* One word that cannot be taken for a keyword. */
static char *identifier_of(const char *name)
{
	char *identifier = g_utf8_substring(
		*name ? name : "_", 0, CLAMP(g_utf8_strlen(name, -1), 1, MAX_IDENTIFIER_LETTERS));

	for (char *at = identifier; *at; at++)
		if ((unsigned char)*at <= ' ' || *at == '$' || *at == 0x7f)
			*at = '_';
	return identifier;
}

static void declare_unit(TextOut *out, const char *unit)
{
	g_autofree char *escaped = unit && *unit ? name_escape(unit) : NULL;

	if (escaped)
		text_out_printf(out, "$comment edgewise unit %s $end\n", escaped);
}

static void declare(TextOut *out, const GArray *channels, size_t first_code, const char *kind,
                    GHashTable *taken)
{
	for (guint i = 0; i < channels->len; i++) {
		const char *name = output_channel(channels, i)->name;
		char *identifier = identifier_of(name);
		CodeLine code = vcd_code(first_code + i);
		bool is_faithful =
			g_str_equal(identifier, name) && !g_hash_table_contains(taken, identifier);

		text_out_printf(out, "$var %s %.*s %s $end\n", kind, code.size - 1, code.text,
		                identifier);
		g_hash_table_add(taken, identifier);
		if (!is_faithful) {
			g_autofree char *escaped = name_escape(name);

			text_out_printf(out, "$comment edgewise name %s $end\n", escaped);
		}
		declare_unit(out, output_channel(channels, i)->unit);
	}
}

/*
 * Stock sigrok stops reading at a comment among the values. So a frame is a value of a variable of
 * its own, and a trigger mark is a keyword that changes nothing; these comments say so.
 */
static void declare_marks(const Recording *recording, bool has_frames)
{
	CodeLine code = vcd_frame_code(recording);

	if (recording->clock.has_start)
		text_out_printf(recording->text, "$comment edgewise start %" PRId64 " $end\n",
		                recording->clock.start_ns);
	text_out_printf(recording->text, "$comment edgewise trigger dumpon $end\n");
	if (has_frames)
		text_out_printf(recording->text,
		                "$scope module edgewise $end\n$var real 64 %.*s frame_start $end\n"
		                "$comment edgewise frames $end\n$upscope $end\n",
		                code.size - 1, code.text);
}

static SampleClock write_timescale(const Recording *recording)
{
	static const char *const units[] = { "s", "ms", "us", "ns", "ps", "fs" };
	bool has_rate =
		recording->samplerate && recording->samplerate <= power_of_ten(FINEST_EXPONENT);
	uint64_t rate = has_rate ? recording->samplerate : ASSUMED_RATE;
	unsigned exponent = sample_clock_exponent(rate, 0, FINEST_EXPONENT),
		 unit = (exponent + 2) / 3;
	g_autofree char *spelled = sr_samplerate_string(rate);

	if (has_rate)
		text_out_printf(recording->text,
		                "$comment\n  Acquisition with %zu/%zu channels at "
		                "%s\n$end\n$comment edgewise samplerate %" PRIu64 " $end\n",
		                recording_channel_count(recording), recording->all_channels,
		                spelled, rate);
	else
		log_notice(
			"the samples have no rate, and a VCD needs one: each is written as 1 ns");
	text_out_printf(recording->text, "$timescale %" PRIu64 " %s $end\n",
	                power_of_ten(3 * unit - exponent), units[unit]);
	return sample_clock(power_of_ten(exponent), rate);
}

SampleClock vcd_head_write(const Recording *recording, bool has_frames)
{
	g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GDateTime) now = g_date_time_new_now_local();
	g_autofree char *date = g_date_time_format(now, "%F %T");

	text_out_printf(recording->text, "$date %s $end\n$version " PACKAGE_STRING " $end\n", date);

	SampleClock clock = write_timescale(recording);

	text_out_printf(recording->text, "$scope module libsigrok $end\n");
	declare(recording->text, recording->logic, 0, "wire 1", taken);
	declare(recording->text, recording->analog, recording->logic->len, "real 64", taken);
	text_out_printf(recording->text, "$upscope $end\n");
	declare_marks(recording, has_frames);
	text_out_printf(recording->text, "$enddefinitions $end\n");
	return clock;
}
