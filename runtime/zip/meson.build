sources += files('archive.c', '../bindings/decode.c', '../bindings/zip.c')
on_use += {'LIBZIP': {'dependency': dependency('libzip', include_type: 'system'), 'file': 'libzip.so'}}
bundled += ['libdeflate']
lua_modules += ['decode', 'zip']
