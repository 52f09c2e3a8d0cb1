/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/decoding/decoder-list.h"

static GSList *decoders;

static GHashTable *channels_of(const CliModule *argument, GHashTable *options)
{
	GHashTable *channels = g_hash_table_new(g_str_hash, g_str_equal);
	GHashTableIter each;
	void *key, *value;

	for (g_hash_table_iter_init(&each, argument->options);
	     g_hash_table_iter_next(&each, &key, &value);)
		if (!options || !g_hash_table_contains(options, key))
			g_hash_table_insert(channels, key,
			                    (char *)g_variant_get_string(value, NULL));
	return channels;
}

CliDecoder *decoder_list_add(GHashTable *options)
{
	const CliStack *stack = cli_job()->stacks;
	size_t place = g_slist_length(decoders);
	CliDecoder *decoder = g_new(CliDecoder, 1);

	for (; place >= stack->count; stack++)
		place -= stack->count;
	*decoder = (CliDecoder){ &stack->decoders[place], !place, place + 1 == stack->count,
		                 channels_of(&stack->decoders[place], options), NULL };
	decoders = g_slist_append(decoders, decoder);
	return decoder;
}

const GSList *decoder_list(void)
{
	return decoders;
}

const CliDecoder *decoder_list_find(const struct srd_decoder_inst *instance)
{
	const GSList *each = decoders;

	while (((const CliDecoder *)each->data)->instance != instance)
		each = each->next;
	return each->data;
}
