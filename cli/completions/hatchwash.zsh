#compdef hatchwash
# Commands, options, their values and presets are parsed from the program's output, so they match its version.

local program=$words[1] line option help action
local -a commands specs match mbegin mend

_hatchwash_add_presets() {
    _alternative "presets:built-in preset:($($program presets --names 2>/dev/null | tr '\n' ' '))" \
        'files:preset file:_files -g "*.ini"'
}

if ((CURRENT == 2)); then
    commands=(${(f)"$($program --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\)  */\1:/p')"})
    _describe command commands
    return
fi

shift words
((CURRENT--))
for line in ${(f)"$($program $words[1] --help 2>/dev/null)"}; do
    [[ $line == (#b)'  '(-?,\ |)(--[a-z-]##)(=[^ ]##|)' '##([^ ]*) ]] || continue
    help=${match[4]//[\[\]]/}
    case "$match[2]$match[3] $help" in
    --preset=*) action=_hatchwash_add_presets ;;
    *': '*\|*) action="(${${help##*: }//\|/ })" ;; # the help ends in ": a|b|c"
    *=(FILE|DIRECTORY|PASS)*) action=_files ;;
    *) action=' ' ;;
    esac
    for option in ${match[1]%, } $match[2]${match[3]:+=}; do
        specs+=("*${option}[$help]${match[3]:+:${${match[3]#=}//:/}:$action}")
    done
done

[[ $words[1] == presets ]] && action=_hatchwash_add_presets || action=_files
_arguments $specs "*:argument:$action"
