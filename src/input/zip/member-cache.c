/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/member-cache.h"

#include <string.h>

enum { MOST_ENTRY_BYTES = 256 << 10, MOST_BYTES = 8 << 20, ENTRY_OVERHEAD_BYTES = 256 };

typedef struct {
	uint8_t *packed;
	FoldedBytes *content;
} Entry;

struct MemberCache {
	Archive *archive;
	GHashTable *entries; /* by Member: those that state the same are one key */
	size_t bytes;
};

static guint hash_member(const void *member)
{
	return ((const Member *)member)->crc;
}

static gboolean state_the_same(const void *left, const void *right)
{
	const Member *a = left, *b = right;

	return a->crc == b->crc && a->size == b->size && a->packed_size == b->packed_size &&
	       a->method == b->method && a->is_cut == b->is_cut;
}

static void free_entry(void *data)
{
	Entry *entry = data;

	g_free(entry->packed);
	folded_bytes_unref(entry->content);
	g_free(entry);
}

MemberCache *member_cache_new(Archive *archive)
{
	MemberCache *cache = g_new0(MemberCache, 1);

	cache->archive = archive;
	cache->entries = g_hash_table_new_full(hash_member, state_the_same, NULL, free_entry);
	return cache;
}

void member_cache_free(MemberCache *cache)
{
	g_hash_table_unref(cache->entries);
	g_free(cache);
}

void member_cache_offer(MemberCache *cache, const Member *member, const FoldedBytes *content)
{
	if (member->packed_size > MOST_ENTRY_BYTES || content->size > MOST_ENTRY_BYTES ||
	    g_hash_table_contains(cache->entries, member))
		return;

	Entry entry = { .packed = archive_read_packed(cache->archive, member, 0) };

	if (!entry.packed)
		return;
	/* A full cache is simply emptied: members that are worth keeping come again soon. */
	if (cache->bytes > MOST_BYTES) {
		g_hash_table_remove_all(cache->entries);
		cache->bytes = 0;
	}
	entry.content = folded_bytes_share(content);
	cache->bytes += member->packed_size + content->size + content->folds->len * sizeof(Fold) +
	                ENTRY_OVERHEAD_BYTES;
	g_hash_table_insert(cache->entries, (void *)member, g_memdup2(&entry, sizeof(entry)));
}

FoldedBytes *member_cache_find(MemberCache *cache, const Member *member, size_t unit)
{
	const Entry *entry = g_hash_table_lookup(cache->entries, member);

	if (!entry || entry->content->unit != unit)
		return NULL;

	g_autofree uint8_t *packed = archive_read_packed(cache->archive, member, 0);

	return packed && !memcmp(packed, entry->packed, member->packed_size)
	               ? folded_bytes_ref(entry->content)
	               : NULL;
}
