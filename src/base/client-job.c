/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/client-job.h"

#include <libsigrok/libsigrok.h>

#include "base/client.h"
#include "base/command-line.h"
#include "base/packet-runs.h"

static bool lists_changes(const char *format)
{
	g_auto(GStrv) words = g_strsplit(format, ":", 0);
	bool dedups = false;

	for (char **word = words; *word; word++)
		if (g_str_has_prefix(*word, "dedup="))
			dedups = sr_parse_boolstring(*word + strlen("dedup="));
	return !g_strcmp0(*words, "vcd") || (!g_strcmp0(*words, "csv") && dedups);
}

bool client_job_follows_edges(void)
{
	if (client_kind() != CLIENT_SIGROK_CLI || !packet_runs_are_allowed())
		return false;

	g_auto(GStrv) formats = command_line_values('O', "output-format");
	g_auto(GStrv) files = command_line_values('o', "output-file");

	return command_line_has_flag("show") || (client_is_decoding() && !*files) ||
	       (*formats && lists_changes(*formats));
}
