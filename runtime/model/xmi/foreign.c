/* Copies markup that belongs to no feature. The outermost element's prefixes are declared again by a save; a copy
 * carries any other declaration that it needs. */
#include "model/xmi/loader.h"
#include "model/xml/markup.h"

static void declare(GString *out, const WeftXmlNamespace *space) {
  const char *uri = space->uri ? space->uri : "";
  weft_xml_append_attribute(out, space->prefix ? "xmlns" : NULL, space->prefix ? space->prefix : "xmlns", uri,
                            strlen(uri));
}

/* Whether this declaration is in force at the element, and would not be after a save. */
static gboolean needs_declaring(const WeftLoader *loader, const WeftXmlElement *element, size_t index) {
  const char *prefix = element->namespaces[index].prefix;
  for (size_t later = index + 1; later < element->namespace_count; later++)
    if (element->namespaces[later].prefix == prefix)
      return FALSE;
  return index >= loader->outer_namespaces || !prefix;
}

static void copy_attribute(GString *out, const WeftXmlAttribute *attribute) {
  weft_xml_append_attribute(out, attribute->prefix, attribute->name, attribute->value, attribute->length);
}

void weft_loader_keep_attribute(WeftLoader *loader, WeftObject owner, const WeftXmlElement *element,
                                const WeftXmlAttribute *attribute) {
  GString *out = weft_xmi_foreign(loader->notes, owner)->attributes;
  for (size_t i = 0; attribute->prefix && i < element->namespace_count; i++) {
    if (element->namespaces[i].prefix != attribute->prefix || !needs_declaring(loader, element, i))
      continue;
    g_autoptr(GString) declaration = g_string_new(NULL);
    declare(declaration, &element->namespaces[i]);
    if (!strstr(out->str, declaration->str))
      g_string_append(out, declaration->str);
  }
  copy_attribute(out, attribute);
}

void weft_loader_keep_asides(WeftLoader *loader, GString *destination) {
  g_string_append(destination, loader->asides->str);
  g_string_truncate(loader->asides, 0);
}

void weft_loader_keep_element(WeftLoader *loader, WeftObject owner, const WeftXmlElement *element) {
  loader->foreign = weft_xmi_foreign(loader->notes, owner)->inside;
  weft_loader_keep_asides(loader, loader->foreign);
  weft_loader_open_foreign(loader, element);
}

void weft_loader_open_foreign(WeftLoader *loader, const WeftXmlElement *element) {
  GString *out = loader->foreign;
  gboolean outermost = loader->open_names->len == 0;
  g_string_append_c(out, '<');
  size_t name_start = out->len;
  weft_xml_append_name(out, element->prefix, element->name);
  g_ptr_array_add(loader->open_names, g_strdup(out->str + name_start));
  for (size_t i = outermost ? 0 : element->inherited_count; i < element->namespace_count; i++)
    if (needs_declaring(loader, element, i))
      declare(out, &element->namespaces[i]);
  for (size_t i = 0; i < element->attribute_count; i++)
    copy_attribute(out, &element->attributes[i]);
  g_string_append_c(out, '>');
  loader->foreign_tag_end = out->len;
}

void weft_loader_close_foreign(WeftLoader *loader) {
  GString *out = loader->foreign;
  g_autofree char *name = g_ptr_array_steal_index(loader->open_names, loader->open_names->len - 1);
  if (out->len == loader->foreign_tag_end)
    g_string_insert_c(out, (gssize)out->len - 1, '/');
  else
    g_string_append_printf(out, "</%s>", name);
  if (loader->open_names->len == 0) {
    g_string_append_c(out, '\n');
    loader->foreign = NULL;
  }
}
