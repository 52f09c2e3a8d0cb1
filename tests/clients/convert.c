/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Usage: convert FORMAT IN OUT. Imports a file and saves it as .sr, with libsigrok's API alone. */
#include <libsigrok/libsigrok.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 256 };

static void save_packet(const struct sr_dev_inst *device, const struct sr_datafeed_packet *packet,
                        void *filename)
{
	static const struct sr_output *output;
	g_autoptr(GString) text = NULL;

	if (packet->type == SR_DF_HEADER)
		output = sr_output_new(sr_output_find((char[]){ "srzip" }), NULL, device, filename);
	sr_output_send(output, packet, &text);
	if (packet->type == SR_DF_END)
		sr_output_free(output);
}

static int import(const struct sr_input *input, FILE *file, struct sr_session *session)
{
	struct sr_dev_inst *device = NULL;
	char bytes[CHUNK_BYTES];
	int status = SR_OK;

	for (size_t size; status == SR_OK && (size = fread(bytes, 1, sizeof(bytes), file));) {
		g_autoptr(GString) chunk = g_string_new_len(bytes, (gssize)size);

		status = sr_input_send(input, chunk);
		if (!device && (device = sr_input_dev_inst_get(input)))
			sr_session_dev_add(session, device);
	}
	return status == SR_OK ? sr_input_end(input) : status;
}

int main(int argc, char **argv)
{
	struct sr_context *context;
	struct sr_session *session;
	FILE *file = argc == 4 ? fopen(argv[2], "re") : NULL;

	if (!file)
		return 2;
	sr_init(&context);
	sr_session_new(context, &session);
	sr_session_datafeed_callback_add(session, save_packet, argv[3]);

	const struct sr_input *input = sr_input_new(sr_input_find(argv[1]), NULL);
	int status = import(input, file, session);

	fclose(file);
	sr_session_destroy(session);
	sr_input_free(input);
	sr_exit(context);
	return status == SR_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
