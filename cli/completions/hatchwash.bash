# shellcheck shell=bash disable=SC2207
# Commands, options, their values and presets are parsed from the program's output, so they match its version.

_hatchwash_add_words() {
    COMPREPLY+=($(compgen -W "$1" -- "$cur"))
}

_hatchwash_add_presets() {
    _hatchwash_add_words "$("$1" presets --names 2>/dev/null)"
    _filedir ini
}

_hatchwash() {
    # shellcheck disable=SC2034 # set by _init_completion
    local cur prev words cword split help choices
    _init_completion -s || return

    if ((cword == 1)); then
        _hatchwash_add_words "--help --version $("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
        return
    fi

    help=$("$1" "${words[1]}" --help 2>/dev/null)
    case $prev in
    -p | --preset) _hatchwash_add_presets "$1"; return ;;
    --transparent) [[ $split == true ]] && choices=background ;;
    --reference) choices=$("$1" presets --reference | sed -n 's/^## \[\(.*\)\]$/\1/p') ;;
    # An option's help ends in ": a|b|c" if it has a list of values.
    --*) choices=$(grep -F -e " $prev=" <<<"$help" | grep -oE '[a-z0-9-]+(\|[a-z0-9-]+)+$' | tr '|' ' ') ;;
    esac

    if [[ $choices ]]; then
        _hatchwash_add_words "$choices"
    elif [[ $cur == -* ]]; then
        _hatchwash_add_words "$(sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")"
    elif [[ ${words[1]} == presets ]]; then
        _hatchwash_add_presets "$1"
    else
        _filedir
    fi
}

complete -F _hatchwash hatchwash
