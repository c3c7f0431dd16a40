# shellcheck shell=bash
# Bash completion for vitrine. The build fills in the lists from the program's table of flags.

_vitrine() {
  local word=${COMP_WORDS[COMP_CWORD]} flags choices=
  case ${COMP_WORDS[1]} in
    # @CASES@
    *) flags='@FLAGS@' ;;
  esac
  case ${COMP_WORDS[COMP_CWORD - 1]} in
    --style) choices='@STYLES@' ;;
    --format) choices='@FORMATS@' ;;
    --theme) choices='@THEMES@' ;;
    --output) choices='auto drm wayland fbdev png: none' ;;
    --source) choices='swupdate rauc systemd ask-password plymouth' ;;
    --rotate) choices='0 90 180 270' ;;
    --on-exit) choices='restore keep blank' ;;
    --)
      mapfile -t COMPREPLY < <(compgen -c -- "$word")
      return
      ;;
    *)
      if [[ $word == -* ]]; then
        choices=$flags
      elif ((COMP_CWORD == 1)); then
        choices='@COMMANDS@'
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _vitrine vitrine
