# The command describes itself, from its table of commands and their options.
data = get_option('datadir')
foreach format, place : {
  'man': ['weft.1', get_option('mandir') / 'man1'],
  'bash': ['weft', data / 'bash-completion/completions'],
  'zsh': ['_weft', data / (get_option('prefix') == '/usr' ? 'zsh/vendor-completions' : 'zsh/site-functions')],
  'fish': ['weft.fish', data / 'fish/vendor_completions.d'],
}
  custom_target('help-' + format,
    output: place[0],
    command: [weft, 'help', '--format', format, '-o', '@OUTPUT@'],
    install: true,
    install_dir: place[1],
  )
endforeach

manual = data / 'doc/weft'
install_data('../../README.md', '../../CHANGELOG.md', '../../LICENSE', '../../NOTICE', install_dir: manual)
install_subdir('../../docs', install_dir: manual)
install_subdir('../../examples', install_dir: manual)
