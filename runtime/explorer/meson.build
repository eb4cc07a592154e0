sources += files('server/binding.c', 'server/guard.c', 'server/server.c', 'server/worker.c')
# Without TLS, so that no other command takes longer to start.
bundled += ['libevent_extra', 'libevent_core']
lua_modules += ['server']
subdir('page')
