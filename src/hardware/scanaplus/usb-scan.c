/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/usb-scan.h"

#include <libusb.h>

#include "base/log.h"

#define PRODUCT_NAME "SCANAPLUS"

enum { MAX_PORT_DEPTH = 7, MAX_STRING_BYTES = 256 };

/* The kernel's copy of a string descriptor, which anyone may read; NULL if it has none. */
static char *cached_string(libusb_device *device, const char *attribute)
{
	uint8_t ports[MAX_PORT_DEPTH];
	int depth = libusb_get_port_numbers(device, ports, sizeof(ports));
	g_autoptr(GString) path = g_string_new(NULL);
	char *text;

	g_string_printf(path, "/sys/bus/usb/devices/%u", libusb_get_bus_number(device));
	for (int i = 0; i < depth; i++)
		g_string_append_printf(path, "%c%u", i ? '.' : '-', ports[i]);
	g_string_append_printf(path, "/%s", attribute);
	return g_file_get_contents(path->str, &text, NULL, NULL) ? g_strchomp(text) : NULL;
}

static char *asked_string(libusb_device_handle *handle, uint8_t index)
{
	unsigned char text[MAX_STRING_BYTES];
	int size =
		index ? libusb_get_string_descriptor_ascii(handle, index, text, sizeof(text)) : 0;

	return size > 0 ? g_strndup((char *)text, (size_t)size) : NULL;
}

static void examine(libusb_device *device, UsbUnitFound *found, void *data)
{
	UsbPlace place = { libusb_get_bus_number(device), libusb_get_device_address(device) };
	struct libusb_device_descriptor descriptor;

	if (libusb_get_device_descriptor(device, &descriptor) ||
	    descriptor.idVendor != SCANAPLUS_VENDOR_ID ||
	    descriptor.idProduct != SCANAPLUS_PRODUCT_ID)
		return;

	g_autofree char *product = cached_string(device, "product");
	g_autofree char *serial = product ? cached_string(device, "serial") : NULL;

	if (!product) {
		libusb_device_handle *handle;
		int status = libusb_open(device, &handle);

		if (status == LIBUSB_ERROR_ACCESS)
			log_notice(
				"no permission to ask the FT232H at %u.%u what it is. If it is a "
				"ScanaPLUS, " USB_PERMISSION_REMEDY,
				place.bus, place.address);
		if (status)
			return;
		product = asked_string(handle, descriptor.iProduct);
		serial = asked_string(handle, descriptor.iSerialNumber);
		libusb_close(handle);
	}
	if (!g_strcmp0(product, PRODUCT_NAME))
		found(data, place, serial ? serial : "");
}

void usb_scan(UsbUnitFound *found, void *data)
{
	libusb_context *context;
	libusb_device **devices;
	int status = libusb_init(&context);

	if (status) {
		log_notice("cannot look for USB devices: %s", libusb_strerror(status));
		return;
	}
	if (libusb_get_device_list(context, &devices) >= 0) {
		for (libusb_device **device = devices; *device; device++)
			examine(*device, found, data);
		libusb_free_device_list(devices, 1);
	}
	libusb_exit(context);
}
