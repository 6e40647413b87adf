# An Open Job Description template, for AWS Deadline Cloud and `openjd run`. The first step saves the shot profile. Tasks
# write image files, so that the scheduler can choose any chunk boundaries; the last step encodes them. No shell parses
# the parameters.
specificationVersion: jobtemplate-2023-09
extensions: [TASK_CHUNKING]
name: hatchwash
parameterDefinitions:
  - {name: InputFolder, type: PATH, objectType: DIRECTORY, dataFlow: IN, description: The directory of the passes}
  - {name: InputName, type: STRING, default: ., description: "A pattern such as shot.####.exr, or . for the directory"}
  - {name: OutputFolder, type: PATH, objectType: DIRECTORY, dataFlow: OUT, description: The output directory}
  - {name: Film, type: STRING, default: film.mp4, description: The file name of the output video}
  - {name: Preset, type: STRING, default: ink, description: The name of a built-in preset}
  # A separate parameter, because the scheduler would turn a preset's name in a PATH into an absolute path.
  - {name: PresetFile, type: PATH, objectType: FILE, dataFlow: IN, default: "", description: Overrides Preset}
  - {name: First, type: INT, description: The first frame}
  - {name: Last, type: INT, description: The last frame}
  - {name: ChunkSize, type: INT, default: 50, minValue: 1, description: Frames per task}
steps:
  - name: Profile
    hostRequirements:
      attributes: [{name: attr.worker.os.family, anyOf: [linux]}]
    script:
      actions:
        onRun:
          # A report is also a shot file.
          command: hatchwash
          args:
            - render
            - --dry-run
            - --report={{Param.OutputFolder}}/{{Param.Film}}.shot.json
            - --frames={{Param.First}}-{{Param.Last}}
            - --output={{Param.OutputFolder}}/{{Param.Film}}.frames/####.png
            - --progress=openjd
            - "{{Param.InputFolder}}/{{Param.InputName}}"
          cancelation: {mode: NOTIFY_THEN_TERMINATE}
  - name: Draw
    dependencies: [{dependsOn: Profile}]
    hostRequirements:
      attributes: [{name: attr.worker.os.family, anyOf: [linux]}]
    parameterSpace:
      taskParameterDefinitions:
        - name: Frames
          type: CHUNK[INT]
          range: "{{Param.First}}-{{Param.Last}}"
          chunks: {defaultTaskCount: "{{Param.ChunkSize}}", rangeConstraint: CONTIGUOUS}
    script:
      actions:
        onRun:
          # The shell only selects PresetFile or Preset, and omits the profile if `openjd run` skipped its step. It
          # receives the values as arguments, never as script text.
          command: sh
          args:
            - -c
            - >-
              preset=${1:-$2} shot=$3; shift 3; [ ! -e "$shot" ] || set -- --shot "$shot" "$@";
              exec hatchwash render --preset "$preset" "$@"
            - sh
            - "{{Param.PresetFile}}"
            - "{{Param.Preset}}"
            - "{{Param.OutputFolder}}/{{Param.Film}}.shot.json"
            - --frames={{Task.Param.Frames}}
            - --output={{Param.OutputFolder}}/{{Param.Film}}.frames/####.png
            - --skip-existing
            - --progress=openjd
            - "{{Param.InputFolder}}/{{Param.InputName}}"
          cancelation: {mode: NOTIFY_THEN_TERMINATE}
  - name: Encode
    dependencies: [{dependsOn: Draw}]
    hostRequirements:
      attributes: [{name: attr.worker.os.family, anyOf: [linux]}]
    script:
      actions:
        onRun:
          command: hatchwash
          args:
            - join
            - --frames={{Param.First}}-{{Param.Last}}
            - --output={{Param.OutputFolder}}/{{Param.Film}}
            - --progress=openjd
            - "{{Param.OutputFolder}}/{{Param.Film}}.frames/####.png"
          cancelation: {mode: NOTIFY_THEN_TERMINATE}
