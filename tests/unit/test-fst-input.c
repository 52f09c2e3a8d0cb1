/* SPDX-License-Identifier: GPL-3.0-or-later */
/* FST files that vcd2fst makes in each packing, cut at every byte. */
#include <glib/gstdio.h>

#include "import-case.h"
#include "input/fst/fst-input.h"

static const char dump[] = "$timescale 1 ms $end\n$scope module top $end\n"
			   "$var wire 1 ! clk $end\n$var wire 2 \" bus [1:0] $end\n"
			   "$var real 64 # v $end\n$var wire 1 ! alias $end\n"
			   "$upscope $end\n$enddefinitions $end\n"
			   "#0\n0!\nb1 \"\nr0.5 #\n#1\n1!\n#2\nb10 \"\nr-2 #\n#3\n0!\n#4\n";
static const char samples[] =
	"1000 Hz; clk=0110; bus[0]=1100; bus[1]=0011; alias=0110; v=0.5,0.5,-2,-2";

static GBytes *convert(const char *packing)
{
	g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
	g_autofree char *vcd = g_build_filename(folder, "in.vcd", NULL);
	g_autofree char *fst = g_build_filename(folder, "in.fst", NULL);
	g_autofree char *command = g_strdup_printf("vcd2fst %s '%s' '%s'", packing, vcd, fst);
	char *bytes = NULL;
	gsize size = 0;

	g_assert_true(g_file_set_contents(vcd, dump, -1, NULL));
	g_assert_true(g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL));
	g_assert_true(g_file_get_contents(fst, &bytes, &size, NULL));
	g_remove(vcd);
	g_remove(fst);
	g_remove(folder);
	return g_bytes_new_take(bytes, size);
}

static void test_cut_at_every_byte(const void *packing)
{
	g_autofree char *converter = g_find_program_in_path("vcd2fst");

	if (!converter) {
		g_test_skip("needs vcd2fst");
		return;
	}

	g_autoptr(GBytes) file = convert(packing);
	size_t size;
	const char *bytes = g_bytes_get_data(file, &size);

	for (size_t cut = 1; cut < size; cut++) {
		g_autoptr(Capture) in_two = capture_import(
			&(ImportSetup){ .format = &fst_input, .first_chunk = cut }, bytes, size);
		g_autoptr(Capture) start =
			capture_import(&(ImportSetup){ .format = &fst_input }, bytes, cut);

		g_assert_no_error(in_two->error);
		assert_describes_as(in_two, samples);
		g_assert_nonnull(start->error);
		assert_contains(start->error->message, "cut short");
		assert_describes_as(start, start->headers ? samples : "nothing");
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/fst/cut/lz4", "-4", test_cut_at_every_byte);
	g_test_add_data_func("/fst/cut/fastlz", "-F", test_cut_at_every_byte);
	g_test_add_data_func("/fst/cut/zlib", "-Z", test_cut_at_every_byte);
	g_test_add_data_func("/fst/cut/wrapped", "-c", test_cut_at_every_byte);
	return g_test_run();
}
