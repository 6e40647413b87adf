// A mock of Flamenco Manager's job compiler, for test_flamenco.py.
//
//   node compile_flamenco_job.js SCRIPT             prints JOB_TYPE as JSON
//   node compile_flamenco_job.js SCRIPT SETTINGS    prints the tasks for the JSON object SETTINGS
const fs = require("node:fs");
const vm = require("node:vm");

// Like Flamenco's, it writes a chunk of one or two frames as a list.
function frameChunker(range, chunkSize) {
    const frames = range.split(",").flatMap((part) => {
        const [first, last = first] = part.split("-").map(Number);
        return Array.from({ length: last - first + 1 }, (_, index) => first + index);
    });
    const chunks = [];
    while (frames.length) {
        const chunk = frames.splice(0, chunkSize);
        chunks.push(chunk.length > 2 ? `${chunk[0]}-${chunk.at(-1)}` : chunk.join(","));
    }
    return chunks;
}

const author = {
    Command: (name, parameters) => ({ name, ...parameters }),
    Task: (name, type) => ({
        name, type, commands: [], dependencies: [],
        addCommand(command) { this.commands.push(command); },
        addDependency(task) { this.dependencies.push(task.name); },
    }),
};

const [scriptPath, settings] = process.argv.slice(2);
const context = vm.createContext({ author, frameChunker });
vm.runInContext(fs.readFileSync(scriptPath, "utf8"), context);
if (settings) {
    const tasks = [];
    try {
        context.compileJob({ settings: JSON.parse(settings), addTask: (task) => tasks.push(task) });
    } catch (error) {
        console.error(error);
        process.exit(2);
    }
    console.log(JSON.stringify(tasks));
} else {
    console.log(JSON.stringify(vm.runInContext("JOB_TYPE", context)));
}
