hw_add_module(shot
  SOURCES
    camera_track.c
    convention_options.c
    describe.c
    diagnostics.c
    digest.c
    frame_rate.c
    json_stream.c
    memory_source.c
    profile_json.c
    resolve_profile.c
    sample_profile.c
    settings.c
    shot.c
    shot_file.c
    sibling_frames.c
  DEPENDS core passes camera analysis mask gbuffer)
