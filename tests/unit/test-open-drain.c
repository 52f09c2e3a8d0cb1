/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A dump with z must give what the same dump gives with each z spelled as the level it stands for.
 */
#include "import-case.h"
#include "input/vcd/vcd-input.h"

enum { SEEDS = 60, MOST_WIRES = 70 };

#define WIRES                                                                                      \
	"$timescale 1 s $end $var wire 1 ! a $end $var wire 1 \" b $end $enddefinitions $end\n"

static const ImportCase cases[] = {
	{ "released", NULL, WIRES "#0 z! 0\" #1 0! 1\" #2 z! #3", "1 Hz; a=101; b=011",
	  "open drain, so their z is read as high: 'a'", NULL },
	{ "driven-high-later", NULL, WIRES "#0 z! #1 0! #2 z! #3 1! #4 z! #5",
	  "1 Hz; a=00010; b=00000", "read as low: 'a'", NULL },
	{ "driven-high-before", NULL, WIRES "#0 1! #1 z! #2 0! #3 z! #4", "1 Hz; a=1000; b=0000",
	  "read as low: 'a'", NULL },
	{ "never-released", NULL, WIRES "#0 z! z\" #1 0! #2", "1 Hz; a=00; b=00",
	  "read as low: 'a'", NULL },
	{ "unknown-is-not-low", NULL, WIRES "#0 z! #1 x! #2 z!", "1 Hz; a=000; b=000",
	  "read as low: 'a'", NULL },
	{ "option-wins", "z_level=low", WIRES "#0 z! #1 0! #2 z! #3", "1 Hz; a=000; b=000",
	  "read as low: 'a'", NULL },
	{ "beside-a-floating-wire", NULL, WIRES "#0 z!\n#1 0!\n#2 z! z\" #3", "1 Hz; a=101; b=000",
	  "line 4: sigrok has only two levels, so floating wires (z) are read as low: 'b'.", NULL },
	{ "before-damage", NULL, WIRES "#0 z! #1 0! #2 z! #3 #1", "1 Hz; a=101; b=000",
	  "open drain", "backwards" },
};

static bool is_open_drain(const char *letters)
{
	const char *floated = strchr(letters, 'z'), *pulled = floated ? strchr(floated, '0') : NULL;

	return pulled && strchr(pulled, 'z') && !strchr(letters, '1');
}

/* A letter for each step. Many wires show what they are only late. */
static char *make_letters(GRand *random, int steps)
{
	static const char *const alphabets[] = { "z", "0", "z0", "z0", "z0x", "zx", "01", "01zx" };
	char *letters = g_malloc0((size_t)steps + 1);
	const char *alphabet = NULL;

	for (int step = 0; step < steps; step++) {
		if (!step || !g_rand_int_range(random, 0, steps / 2))
			alphabet = alphabets[g_rand_int_range(random, 0, G_N_ELEMENTS(alphabets))];
		letters[step] = alphabet[g_rand_int_range(random, 0, (int)strlen(alphabet))];
	}
	return letters;
}

static Capture *import_dump(const GPtrArray *wires, guint32 seed, const char *options)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autoptr(GString) text = g_string_new("$timescale 1 us $end\n");

	for (guint i = 0; i < wires->len; i++)
		g_string_append_printf(text, "$var wire 1 %c w%u $end\n", '%' + i, i);
	g_string_append(text, "$var wire 1 % alias $end\n$enddefinitions $end\n");
	for (int step = 0, time = 3; ((const char *)wires->pdata[0])[step]; step++) {
		g_string_append_printf(text, "#%d\n", time += g_rand_int_range(random, 0, 6));
		for (guint i = 0; i < wires->len; i++)
			g_string_append_printf(
				text, g_rand_int_range(random, 0, 9) ? "%c%c\n" : "b%c %c\n",
				((const char *)wires->pdata[i])[step], '%' + i);
	}
	return capture_import(
		&(ImportSetup){ .format = &vcd_input,
	                        .options = options,
	                        .chunk = (size_t)g_rand_int_range(random, 200, 9000) },
		text->str, text->len);
}

static void test_against_spelled_levels(void)
{
	static const char *const options[] = { NULL, "skip=20", "compress=2", "downsample=3" };

	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_autoptr(GPtrArray) wires = g_ptr_array_new_with_free_func(g_free);
		int count = seed % 5 ? g_rand_int_range(random, 1, 4) : MOST_WIRES;
		int steps = g_rand_int_range(random, 30, count == MOST_WIRES ? 900 : 3000);
		const char *option = options[seed % G_N_ELEMENTS(options)];

		while (count--)
			g_ptr_array_add(wires, make_letters(random, steps));

		g_autoptr(Capture) detected = import_dump(wires, seed, option);

		for (guint i = 0; i < wires->len; i++)
			g_strdelimit(wires->pdata[i], "z",
			             is_open_drain(wires->pdata[i]) ? '1' : '0');

		g_autoptr(Capture) spelled = import_dump(wires, seed, option);

		g_assert_no_error(spelled->error);
		if (!capture_equal(detected, spelled))
			g_test_fail_printf("seed %u", seed);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add_import_cases("/open-drain", &vcd_input, cases, G_N_ELEMENTS(cases));
	g_test_add_func("/open-drain/against-spelled-levels", test_against_spelled_levels);
	return g_test_run();
}
