#pragma settings preset "The file's header"
#pragma param format integer 1 range=1..1 "Version of the file format"
#pragma param description text "" "One line that describes the preset"
#pragma param extends parent_preset "" "The built-in preset or the file that this one modifies"
