// A job type for Flamenco 3.3 or later, whose workers have the `exec` command: a task that saves the shot profile, one
// task per chunk, and a join task. No shell parses the settings. Copy this file to scripts/hatchwash.js, beside the
// Manager.
const JOB_TYPE = {
    label: "hatchwash",
    description: "Draw rendered passes in pen or watercolor, as one video",
    settings: [
        { key: "input", type: "string", subtype: "hashed_file_path", required: true, visible: "submission",
          description: "The render passes, such as //frames/shot.####.exr" },
        { key: "film", type: "string", subtype: "file_path", required: true, visible: "submission",
          description: "The output video: .mp4, .mov, .mkv or .webm" },
        { key: "frames", type: "string", required: true, eval: "f'{C.scene.frame_start}-{C.scene.frame_end}'",
          description: "One contiguous frame range, such as 1-240" },
        { key: "chunk_size", type: "int32", default: 50, propargs: { min: 1 }, description: "Frames per task" },
        { key: "preset", type: "string", default: "ink", visible: "submission",
          description: "The name of a built-in preset, or the path of a preset file" },

        // Flamenco's add-on evaluates these at submission, while it can resolve paths relative to the .blend file.
        { key: "resolved_input", type: "string", visible: "web", eval: "str(abspath(settings.input))",
          description: "The absolute path of the render passes" },
        { key: "resolved_output", type: "string", visible: "web", eval: "str(abspath(settings.film))",
          description: "The absolute path of the output video" },
        { key: "resolved_preset", type: "string", visible: "web",
          eval: "str(abspath(settings.preset)) if {'/', '.'} & set(settings.preset) else settings.preset",
          description: "The name of the preset, or the absolute path of its file" },
    ],
};

// Jobs submitted through the Manager's API have no resolved_* settings, and must give absolute paths.
function requireAbsolutePath(key, path) {
    // A POSIX root, a {variable}, a drive letter, or a UNC prefix.
    if (!/^(\/[^/]|\{|[A-Za-z]:|\\\\)/.test(path)) {
        throw `${key} is "${path}", which workers cannot resolve; use an absolute path`;
    }
    return path;
}

function createTask(name, args) {
    const task = author.Task(name, "misc");
    task.addCommand(author.Command("exec", { exe: "hatchwash", args: [...args, "--progress", "lines"] }));
    return task;
}

function compileJob(job) {
    const settings = job.settings;
    const inputPath = requireAbsolutePath("input", settings.resolved_input || settings.input);
    const outputPath = requireAbsolutePath("film", settings.resolved_output || settings.film);
    const preset = settings.resolved_preset || settings.preset;
    if (/[/.]/.test(preset)) {
        requireAbsolutePath("preset", preset);
    }
    const extension = outputPath.slice(outputPath.lastIndexOf("."));
    if (!/^\.(mp4|mov|mkv|webm)$/i.test(extension) || outputPath.includes("{preset}")) {
        throw `film is "${outputPath}"; it must end with .mp4, .mov, .mkv or .webm, and cannot contain {preset}`;
    }
    const frames = frameChunker(settings.frames, 1).map(Number);
    const firstFrame = frames[0], lastFrame = frames[frames.length - 1];
    if (lastFrame - firstFrame + 1 !== frames.length) {
        throw `frames is "${settings.frames}", which has gaps; a video requires one contiguous range, such as 1-240`;
    }

    // Each path is an argument of its own: Flamenco maps a path between platforms only if it starts the argument.
    const chunks = frameChunker(settings.frames, settings.chunk_size);
    const chunkPaths = chunks.map((chunk) => `${outputPath}.chunks/frames_${chunk}${extension}`);
    const joinTask = createTask("join", [
        "join", "--frames", `${firstFrame}-${lastFrame}`, "--output", outputPath, ...chunkPaths,
    ]);
    // A report is also a shot file.
    const profilePath = `${outputPath}.shot.json`;
    const profileTask = createTask("profile", [
        "render", inputPath, "--preset", preset, "--frames", `${firstFrame}-${lastFrame}`, "--output", outputPath,
        "--dry-run", "--report", profilePath,
    ]);
    job.addTask(profileTask);
    chunks.forEach((chunk, index) => {
        const renderTask = createTask(`render-${chunk}`, [
            "render", inputPath, "--preset", preset, "--frames", chunk, "--output", chunkPaths[index],
            "--shot", profilePath, "--skip-existing",
        ]);
        renderTask.addDependency(profileTask);
        job.addTask(renderTask);
        joinTask.addDependency(renderTask);
    });
    job.addTask(joinTask);
}
