/* A header, two tables with a word for each resource, the resources' locations, strings, and then the contents.
 * The second table holds the offsets of the locations. Words are in the byte order of the JDK's machine. */
#include "algorithms/bytecode/runtime_image.h"

#include "base/error.h"
#include <string.h>

enum { MAGIC, VERSION, TABLE_LENGTH = 4, LOCATIONS_SIZE, STRINGS_SIZE, HEADER_WORDS };

/* The attributes of a location. The first four are offsets of strings. */
enum { MODULE = 1, PARENT, BASE, EXTENSION, OFFSET, PACKED_SIZE, SIZE, ATTRIBUTE_COUNT };

/* Where the parts start. */
typedef struct {
  const guint8 *data;
  guint64 locations, strings, contents, size;
} Image;

static guint64 word(const guint8 *data, guint64 index) {
  guint32 value;
  memcpy(&value, data + index * sizeof value, sizeof value);
  return value;
}

gboolean weft_runtime_image_is(GBytes *bytes) {
  gsize size;
  const guint8 *data = g_bytes_get_data(bytes, &size);
  return size >= HEADER_WORDS * sizeof(guint32) && word(data, MAGIC) == 0xCAFEDADA;
}

static Image layout(GBytes *bytes) {
  Image image = {.data = g_bytes_get_data(bytes, NULL), .size = g_bytes_get_size(bytes)};
  image.locations = (HEADER_WORDS + 2 * word(image.data, TABLE_LENGTH)) * sizeof(guint32);
  image.strings = image.locations + word(image.data, LOCATIONS_SIZE);
  image.contents = image.strings + word(image.data, STRINGS_SIZE);
  return image;
}

/* Each attribute is a byte with its kind and length, and a big-endian number. Kind 0 ends them. */
static void read_location(const Image *image, guint location, guint64 attributes[ATTRIBUTE_COUNT]) {
  guint64 at = image->locations + location;
  for (guint count = 0; count < 32 && at < image->strings && image->data[at] >> 3; count++) {
    guint kind = image->data[at] >> 3, length = (image->data[at] & 7) + 1;
    guint64 value = 0;
    for (at++; length > 0 && at < image->strings; length--)
      value = value << 8 | image->data[at++];
    if (kind < ATTRIBUTE_COUNT)
      attributes[kind] = value;
  }
}

/* Empty if there is none of a sensible length. */
static const char *string_at(const Image *image, guint64 offset) {
  enum { LONGEST = 1024 };
  guint64 size = image->contents - image->strings;
  const guint8 *text = image->data + image->strings + MIN(offset, size);
  return offset < size && memchr(text, '\0', MIN(size - offset, LONGEST)) ? (const char *)text : "";
}

gboolean weft_runtime_image_list(GBytes *bytes, WeftImageVisitor visit, gpointer data, GError **error) {
  Image image = layout(bytes);
  if (word(image.data, VERSION) >> 16 != 1)
    return weft_fail(error, "archive/unsupported", "the runtime image is of a version that is not known");
  if (image.contents > image.size)
    return weft_fail(error, "archive/corrupt", "corrupt runtime image: it is cut short");
  g_autoptr(GString) path = g_string_new(NULL);
  guint64 count = word(image.data, TABLE_LENGTH), room = image.size - image.contents;
  for (guint64 index = 0; index < count; index++) {
    guint64 attributes[ATTRIBUTE_COUNT] = {0};
    guint location = word(image.data, HEADER_WORDS + count + index);
    read_location(&image, location, attributes);
    if (strcmp(string_at(&image, attributes[EXTENSION]), "class") != 0)
      continue;
    if (attributes[PACKED_SIZE])
      return weft_fail(error, "archive/unsupported", "the runtime image is compressed");
    if (attributes[OFFSET] > room || attributes[SIZE] > room - attributes[OFFSET])
      return weft_fail(error, "archive/corrupt", "corrupt runtime image: it is cut short");
    g_string_assign(path, string_at(&image, attributes[PARENT]));
    g_string_append(path, path->len > 0 ? "/" : "");
    g_string_append(g_string_append(path, string_at(&image, attributes[BASE])), ".class");
    visit(path->str, location, data);
  }
  return TRUE;
}

GBytes *weft_runtime_image_read(GBytes *bytes, guint location) {
  Image image = layout(bytes);
  guint64 attributes[ATTRIBUTE_COUNT] = {0};
  read_location(&image, location, attributes);
  return g_bytes_new_from_bytes(bytes, image.contents + attributes[OFFSET], attributes[SIZE]);
}
