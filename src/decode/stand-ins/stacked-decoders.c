/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/stand-ins/stacked-decoders.h"

#include "decode/stand-ins/source-digest.h"

/*
 * Decoders of 0.5.3 whose output is the same without those packets, on the decoder that they are
 * meant for. One that passes packets on, or takes any packet for the next step, is not among them.
 */
static const struct {
	const char *below, *id, *digest;
} indifferent[] = {
	{ "i2c", "atsha204a", "262281d27efbb3f241981560af9e0350" },
	{ "i2c", "edid", "8d07a41c8a2f9ddcdfa87d12f589654d" },
	{ "i2c", "hdcp", "2407a04c224d8512a0aee953fc506520" },
	{ "i2c", "lm75", "61b7fad552cf7f2e57df1e181e3af108" },
	{ "i2c", "mlx90614", "f623f0ef8c319530550ffb3894b69e5d" },
	{ "i2c", "mxc6225xu", "ed2d22b382b9ce8e41a6384ef188e653" },
	{ "i2c", "pca9571", "78d0b0af21345464e5e809529d14ec5b" },
	{ "i2c", "xfp", "b007f55cd487c6c3006e1c1e119dd196" },
	{ "spi", "ade77xx", "7c558371cf9081be91bdb7058039828a" },
	{ "spi", "adns5020", "ba96a7eb7517867d85329a48a65946c8" },
	{ "spi", "avr_isp", "c343485f646db99dc4759a7279e0a021" },
	{ "spi", "cc1101", "23c13033c81308d9de76cd9ccc7feec9" },
	{ "spi", "enc28j60", "5c629fb001d87f357b710826de4e9c4d" },
	{ "spi", "max7219", "e92f6012e4b0fb90a463c85c85a67074" },
	{ "spi", "mrf24j40", "d66892ba41222680d107b47db5acaaa9" },
	{ "spi", "nes_gamepad", "49070c0e3fcdd1f77899b8a3a7b13566" },
	{ "spi", "nrf24l01", "d1688542a4cb645ce57e23fd343cd354" },
	{ "spi", "rgb_led_spi", "b77c294626aa9eb2e0a74fb28dfda15f" },
	{ "spi", "spiflash", "243ecea58fdfa34aa223dad57707cd8d" },
	{ "spi", "ssi32", "aae927c795dcf6eb5ecc15041c6b96b5" },
	{ "spi", "x2444m", "7e57c4023314c76cbfb4749ca37a5679" },
	{ "uart", "amulet_ascii", "8dc6eea10f710c5dc74305e7643b3cca" },
	{ "uart", "arm_etmv3", "52b39fffe2ba4497d916cfd0791091df" },
	{ "uart", "arm_itm", "ce66aace88bffc833433ab6edb10bdcf" },
	{ "uart", "arm_tpiu", "d11663a7447f771722e57733308f8b97" },
	{ "uart", "midi", "43598117f2fc7d9aaaeddcdfeb4a084b" },
	{ "uart", "modbus", "c06090c71cdfba0ffc3d8f37dd680319" },
	{ "uart", "pan1321", "9dedc9efc4f152ea5cc95273dfc89b7a" },
};

static bool ignores_details(const struct srd_decoder *upper, const struct srd_decoder *lower)
{
	for (size_t i = 0; i < G_N_ELEMENTS(indifferent); i++)
		if (g_str_equal(indifferent[i].id, upper->id) &&
		    g_str_equal(indifferent[i].below, lower->id))
			return source_has_digest(upper, indifferent[i].digest);
	return false;
}

bool stacked_decoders_read_details(const struct srd_decoder_inst *instance)
{
	for (GSList *each = instance->next_di; each; each = each->next) {
		const struct srd_decoder_inst *upper = each->data;

		if (!ignores_details(upper->decoder, instance->decoder))
			return true;
	}
	return false;
}
