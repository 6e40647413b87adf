hw_add_module(passes
  SOURCES
    directory_scan.c
    file_groups.c
    frame.c
    pass_bindings.c
    pass_discovery.c
    pass_names.c
    pass_reader.c
  DEPENDS color core formats input)
