hw_add_module(job
  SOURCES
    async_device.c
    contact_sheet.c
    frame_rate.c
    job_fingerprint.c
    label.c
    output_check.c
    output_size.c
    output_target.c
    prefetcher.c
    report.c
    resume.c
    run.c
    sequence_encoder.c
    setup.c
    writer_pool.c
  DEPENDS core gpu input output preset render shot)
