/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/usb-link.h"

#include <ftdi.h>

#include "base/error.h"
#include "hardware/scanaplus/usb-stream.h"

enum { ALL_PINS = 0xff, LATENCY_MS = 2, EEPROM_ID_WORD = 16, FTDI_CANNOT_CLAIM = -5 };

typedef struct {
	Link link;
	struct ftdi_context *ftdi;
	uint8_t id[DEVICE_ID_BYTES];
} UsbLink;

static bool fail_ftdi(UsbLink *usb, const char *action, GError **error)
{
	return fail(error, ERROR_IO, "cannot %s the ScanaPLUS (%s); unplug it and plug it in again",
	            action, ftdi_get_error_string(usb->ftdi));
}

static bool start(Link *link, const InputSetup *setup, GError **error)
{
	UsbLink *usb = (UsbLink *)link;
	g_autoptr(GPtrArray) writes = protocol_start_commands(setup, usb->id);

	/* No command stops the FPGA, so the FIFO is flushed while it is cut off from it. */
	if (ftdi_set_bitmode(usb->ftdi, ALL_PINS, BITMODE_RESET) || ftdi_tcioflush(usb->ftdi) ||
	    ftdi_set_bitmode(usb->ftdi, ALL_PINS, BITMODE_SYNCFF))
		return fail_ftdi(usb, "flush", error);
	for (guint i = 0; i < writes->len; i++) {
		size_t size;
		const uint8_t *bytes = g_bytes_get_data(writes->pdata[i], &size);

		if (ftdi_write_data(usb->ftdi, bytes, (int)size) != (int)size)
			return fail_ftdi(usb, "start", error);
	}
	return true;
}

static bool stream(Link *link, const LinkReceiver *receiver, GError **error)
{
	struct ftdi_context *ftdi = ((UsbLink *)link)->ftdi;

	return usb_stream(ftdi->usb_ctx, ftdi->usb_dev, receiver, error);
}

static void close_link(Link *link)
{
	UsbLink *usb = (UsbLink *)link;

	if (usb->ftdi) {
		ftdi_usb_close(usb->ftdi);
		ftdi_free(usb->ftdi);
	}
	g_free(usb);
}

/* libftdi's codes do not tell missing permission from other failures to open. */
static bool is_forbidden(libusb_device *device)
{
	libusb_device_handle *handle;
	int status = libusb_open(device, &handle);

	if (!status)
		libusb_close(handle);
	return status == LIBUSB_ERROR_ACCESS;
}

static bool claim(UsbLink *usb, libusb_device *device, UsbPlace place, GError **error)
{
	if (!usb_stream_is_possible(device))
		return fail(error, ERROR_IO,
		            "the ScanaPLUS at %u.%u is on a full-speed USB link (12 Mbit/s), which "
		            "cannot carry its stream; plug it straight into the computer, or use a "
		            "hub or isolator made for high speed (480 Mbit/s)",
		            place.bus, place.address);

	int status = ftdi_usb_open_dev(usb->ftdi, device);

	if (!status)
		return true;
	if (status == FTDI_CANNOT_CLAIM)
		return fail(error, ERROR_IO,
		            "the ScanaPLUS at %u.%u is busy; close the other program that uses it",
		            place.bus, place.address);
	if (is_forbidden(device))
		return fail(error, ERROR_IO,
		            "no permission to open the ScanaPLUS at %u.%u; " USB_PERMISSION_REMEDY,
		            place.bus, place.address);
	return fail_ftdi(usb, "open", error);
}

static bool open_at(UsbLink *usb, UsbPlace place, GError **error)
{
	struct ftdi_device_list *devices = NULL;
	libusb_device *wanted = NULL;

	ftdi_usb_find_all(usb->ftdi, &devices, SCANAPLUS_VENDOR_ID, SCANAPLUS_PRODUCT_ID);
	for (struct ftdi_device_list *each = devices; each; each = each->next)
		if (libusb_get_bus_number(each->dev) == place.bus &&
		    libusb_get_device_address(each->dev) == place.address)
			wanted = each->dev;

	bool opened = wanted ? claim(usb, wanted, place, error)
	                     : fail(error, ERROR_IO, "the ScanaPLUS at %u.%u is gone; scan again",
	                            place.bus, place.address);

	ftdi_list_free(&devices);
	return opened;
}

static bool set_up(UsbLink *usb, GError **error)
{
	unsigned short words[2];

	if (ftdi_tcioflush(usb->ftdi) || ftdi_set_bitmode(usb->ftdi, ALL_PINS, BITMODE_RESET) ||
	    ftdi_set_bitmode(usb->ftdi, ALL_PINS, BITMODE_SYNCFF) ||
	    ftdi_set_latency_timer(usb->ftdi, LATENCY_MS) ||
	    ftdi_read_eeprom_location(usb->ftdi, EEPROM_ID_WORD, &words[0]) ||
	    ftdi_read_eeprom_location(usb->ftdi, EEPROM_ID_WORD + 1, &words[1]))
		return fail_ftdi(usb, "set up", error);
	memcpy(usb->id, words, sizeof(usb->id));
	return true;
}

static bool connect_to(UsbLink *usb, UsbPlace place, GError **error)
{
	usb->ftdi = ftdi_new();
	if (!usb->ftdi || ftdi_set_interface(usb->ftdi, INTERFACE_A))
		return fail(error, ERROR_IO, "cannot start libftdi");
	usb->ftdi->module_detach_mode = AUTO_DETACH_REATACH_SIO_MODULE;
	return open_at(usb, place, error) && set_up(usb, error);
}

Link *usb_link_open(UsbPlace place, GError **error)
{
	UsbLink *usb = g_new0(UsbLink, 1);

	usb->link =
		(Link){ .is_live = true, .start = start, .stream = stream, .close = close_link };
	if (connect_to(usb, place, error))
		return &usb->link;
	close_link(&usb->link);
	return NULL;
}
