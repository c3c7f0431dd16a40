# shellcheck shell=sh
# Finds Plymouth's themes and imports one. The package's postinst and plymouth-set-default-theme use this.

umask 022
installed=/usr/share/plymouth/themes
# The preinst has put here what the initramfs had of Plymouth.
kept=/var/lib/vitrine/plymouth
choice=/etc/plymouth/plymouthd.conf
imported=/etc/vitrine/imported
settings=/etc/vitrine/vitrine.conf

# folder_of NAME prints the folder of a theme, or fails.
folder_of() {
  for folder in "$installed/$1" "$kept/themes/$1"; do
    [ ! -f "$folder/$1.plymouth" ] || { echo "$folder" && return; }
  done
  return 1
}

# theme_in FILE prints the theme that one of Plymouth's settings files names.
theme_in() {
  sed -n 's/^[[:space:]]*Theme[[:space:]]*=[[:space:]]*\([^[:space:]]*\).*/\1/p' "$1" 2>/dev/null | tail -n 1
}

# Prints the name of the theme that Plymouth would show.
active_theme() {
  if [ -e $choice ]; then name=$(theme_in $choice); else name=$(theme_in $kept/plymouthd.conf); fi
  [ -z "$name" ] || { echo "$name" && return; }
  # Debian links the last of these to its default theme.
  for name in "$(theme_in $kept/plymouthd.defaults)" "$(readlink -f $installed/default.plymouth)" \
    "$installed"/debian-theme/*.plymouth; do
    name=$(basename "$name" .plymouth)
    if folder_of "$name" >/dev/null; then echo "$name" && return; fi
  done
  echo text
}

# import_theme NAME says why if it fails, and then leaves the last import as it is.
import_theme() {
  if ! folder=$(folder_of "$1"); then
    echo "vitrine: the Plymouth theme '$1' is neither in $installed nor was it in the initramfs" >&2
    return 1
  fi
  draft=$imported.new
  rm -rf $draft
  mkdir -p $draft
  # A relative path starts from the settings file's folder, so the draft can be renamed.
  if ! { echo "# The next import replaces this file, so make your changes in $settings." &&
    timeout 300 /usr/lib/vitrine-plymouth/vitrine import-theme -o $draft "$folder/$1.plymouth"; } >$draft/theme.conf ||
    ! sed -i "s|= $draft/|= |" $draft/theme.conf || ! echo "$folder" >$draft/source || ! sync $draft/*; then
    rm -rf $draft
    return 1
  fi
  rm -rf $imported
  mv $draft $imported
}

settings_use_import() { grep -qs "^[^#;]*$imported/theme.conf" $settings; }

# What the settings say themselves still wins over the theme.
make_settings_use_import() {
  settings_use_import && return
  [ ! -s $settings ] || echo >>$settings
  printf '%s\n' '[theme]' "name = $imported/theme.conf" >>$settings
}

# Imports the active theme if it is new or has changed, unless the user has a look of their own. Fails if
# nothing has been imported.
follow_active_theme() {
  # Whoever has removed the settings after an import wants vitrine's own look.
  settings_use_import || { [ ! -e $settings ] && [ ! -e $imported ]; } || return 1
  name=$(active_theme)
  if folder=$(folder_of "$name") && [ "$folder" = "$(cat $imported/source 2>/dev/null)" ]; then
    [ -n "$(find -L "$folder" -cnewer $imported/source)" ] || return 1
  fi
  if ! import_theme "$name"; then
    echo "vitrine: the theme '$name' was not imported, so the splash keeps vitrine's present look" >&2
    return 1
  fi
  make_settings_use_import
  echo "vitrine: imported the Plymouth theme '$name' into $imported"
}
