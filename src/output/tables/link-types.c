/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/tables/link-types.h"

enum { LINKTYPE_I2C_LINUX = 209, LINKTYPE_CAN_SOCKETCAN = 227, LINKTYPE_WIRESHARK_UPPER_PDU = 252 };
enum { TAG_DISSECTOR_NAME = 12 };

/* SocketCAN's: the flags in an id, those of CAN FD, and the causes in an error frame. */
#define CAN_EXTENDED (UINT32_C(1) << 31)
enum { CAN_REMOTE = 1 << 30, CAN_ERROR_FRAME = 1 << 29 };
enum { FD_RATE_SWITCH = 1, FD_ERROR_STATE = 2, FD_FRAME = 4 };
enum { CLASS_PROTOCOL = 0x08, CLASS_NO_ACK = 0x20, VIOLATES_FORM = 0x02, VIOLATES_STUFFING = 0x04 };
enum { CLASSIC_BYTES = 8 };

static uint8_t *put_big_endian(uint8_t *out, uint32_t number)
{
	return mempcpy(out, &(uint32_t){ GUINT32_TO_BE(number) }, sizeof(number));
}

static uint8_t *put_data(uint8_t *out, const Transaction *row)
{
	return mempcpy(out, row->words[WORDS_DATA], row->size);
}

static uint32_t number_or_zero(const Transaction *row, NumberField field)
{
	return row->known_numbers & BIT(field) ? row->numbers[field] : 0;
}

static uint8_t *put_i2c(uint8_t *out, const Transaction *row, G_GNUC_UNUSED const char *dissector)
{
	bool is_read = g_str_equal(row->type, "read");

	*out++ = 0;
	out = put_big_endian(out, is_read);
	if (row->known_numbers & BIT(NUMBER_ADDRESS))
		*out++ = (uint8_t)(row->numbers[NUMBER_ADDRESS] << 1 | is_read);
	return put_data(out, row);
}

static uint8_t *put_can_error(uint8_t *out, const Transaction *row)
{
	uint8_t causes[CLASSIC_BYTES] = {
		[2] = (row->faults & BIT(FAULT_FORM) ? VIOLATES_FORM : 0) |
		      (row->faults & BIT(FAULT_STUFF) ? VIOLATES_STUFFING : 0)
	};

	out = put_big_endian(out, CAN_ERROR_FRAME | CLASS_PROTOCOL |
	                                  (row->faults & BIT(FAULT_NO_ACK) ? CLASS_NO_ACK : 0));
	return mempcpy(put_big_endian(out, sizeof(causes) << 24), causes, sizeof(causes));
}

static uint8_t *put_can(uint8_t *out, const Transaction *row, G_GNUC_UNUSED const char *dissector)
{
	bool is_remote = g_str_equal(row->type, "remote");
	uint32_t length = is_remote ? number_or_zero(row, NUMBER_LENGTH) : (uint32_t)row->size;
	uint32_t fd_flags = number_or_zero(row, NUMBER_FD) * FD_FRAME |
	                    number_or_zero(row, NUMBER_BRS) * FD_RATE_SWITCH |
	                    number_or_zero(row, NUMBER_ESI) * FD_ERROR_STATE;

	if (!is_remote && !g_str_equal(row->type, "data"))
		return put_can_error(out, row);
	out = put_big_endian(out, number_or_zero(row, NUMBER_ID) |
	                                  number_or_zero(row, NUMBER_EXTENDED) * CAN_EXTENDED |
	                                  (is_remote ? CAN_REMOTE : 0));
	out = put_big_endian(out, length << 24 | fd_flags << 16);
	/* Wireshark expects as many bytes as the length says, even in a remote frame. */
	return is_remote ? (uint8_t *)memset(out, 0, length) + length : put_data(out, row);
}

static uint8_t *put_serial(uint8_t *out, const Transaction *row, const char *dissector)
{
	size_t padded = (strlen(dissector) + 3) / 4 * 4;

	out = put_big_endian(out, TAG_DISSECTOR_NAME << 16 | (uint32_t)padded);
	strncpy((char *)out, dissector, padded);
	return put_data(put_big_endian(out + padded, 0), row);
}

static const LinkType link_types[] = {
	{ "i2c", LINKTYPE_I2C_LINUX, false, false, put_i2c },
	{ "can", LINKTYPE_CAN_SOCKETCAN, false, false, put_can },
	{ "uart", LINKTYPE_WIRESHARK_UPPER_PDU, true, true, put_serial },
};

const LinkType *link_type_of(const Protocol *protocol)
{
	for (size_t i = 0; protocol && i < G_N_ELEMENTS(link_types); i++)
		if (g_str_equal(link_types[i].protocol_id, protocol->id))
			return &link_types[i];
	return NULL;
}
