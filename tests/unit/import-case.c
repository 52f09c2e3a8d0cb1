/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "import-case.h"

typedef struct {
	const InputFormat *format;
	const ImportCase *what;
} Fixture;

void assert_contains(const char *text, const char *part)
{
	if (!text || !strstr(text, part))
		g_test_fail_printf("'%s' is not in '%s'", part, text ? text : "");
}

void assert_describes_as(const Capture *capture, const char *expected)
{
	g_autofree char *description = capture_describe(capture);

	if (!g_str_equal(description, expected))
		g_test_fail_printf("got '%.400s', not '%s'; said '%s'; error '%s'", description,
		                   expected, capture->said->str,
		                   capture->error ? capture->error->message : "");
}

static void run_case(const void *data)
{
	const Fixture *fixture = data;
	const ImportCase *what = fixture->what;
	size_t size = strlen(what->text);
	ImportSetup setup = { .format = fixture->format, .options = what->options };
	g_autoptr(Capture) whole = capture_import(&setup, what->text, size);

	if (what->notice)
		assert_contains(whole->said->str, what->notice);
	else if (whole->said->len)
		g_test_fail_printf("said '%s'", whole->said->str);
	if (what->error)
		assert_contains(whole->error ? whole->error->message : NULL, what->error);
	else if (whole->error)
		g_test_fail_printf("failed with '%s'", whole->error->message);
	assert_describes_as(whole, what->result);

	for (size_t cut = 0; cut < size && !g_test_failed(); cut++) {
		setup.first_chunk = cut;
		setup.chunk = !cut;

		g_autoptr(Capture) pieces = capture_import(&setup, what->text, size);

		if (!capture_equal(whole, pieces) || !g_string_equal(whole->said, pieces->said))
			g_test_fail_printf("a cut at byte %zu changes the result", cut);
	}
}

void add_import_cases(const char *path, const InputFormat *format, const ImportCase *cases,
                      size_t count)
{
	for (size_t i = 0; i < count; i++) {
		g_autofree char *name = g_strdup_printf("%s/%s", path, cases[i].name);

		g_test_add_data_func_full(
			name, g_memdup2(&(Fixture){ format, &cases[i] }, sizeof(Fixture)), run_case,
			g_free);
	}
}
