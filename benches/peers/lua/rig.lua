-- What the Lua peers share: Tickloft's random numbers, and the clock. README.md has the rules of a run.

local bit = require("bit")
local ffi = require("ffi")

ffi.cdef([[
struct timespec { long seconds, nanoseconds; };
int clock_gettime(int clock, struct timespec *time);
unsigned sleep(unsigned seconds);
]])

local rig = {}

---@param name string
---@param default integer
---@return integer
function rig.setting(name, default)
    local text = os.getenv(name)
    return text and math.floor(assert(tonumber(text), name .. " must be a number")) or default
end

---@type any
local state = 0ULL

--- SplitMix64, from 0 up to 1. It is slow, so it is for what has to land where Tickloft puts it.
---@return number
function rig.unit()
    state = state + 0x9e3779b97f4a7c15ULL
    ---@type any
    local mixed = state
    mixed = bit.bxor(mixed, bit.rshift(mixed, 30)) * 0xbf58476d1ce4e5b9ULL
    mixed = bit.bxor(mixed, bit.rshift(mixed, 27)) * 0x94d049bb133111ebULL
    return assert(tonumber(bit.rshift(mixed, 40))) / 2 ^ 24
end

local THREAD_CPU_CLOCK = 3
---@type any
local time = ffi.new("struct timespec")

---@return number milliseconds
local function thread_time()
    ffi.C.clock_gettime(THREAD_CPU_CLOCK, time)
    return assert(tonumber(time.seconds)) * 1e3 + assert(tonumber(time.nanoseconds)) / 1e6
end

--- Runs all the frames, and prints the median with the counts that `counts` gives at the end.
---@param frame fun()
---@param counts fun(): table<string, number>
---@param between fun()? Runs before each frame, and is not timed.
function rig.run(frame, counts, between)
    ---@type number[]
    local times = {}
    for index = 1 - rig.setting("WARMUP", 20), rig.setting("FRAMES", 100) do
        if between then
            between()
        end
        local began = thread_time()
        frame()
        times[math.max(index, 1)] = thread_time() - began
    end
    table.sort(times)
    local fields = { ('"ms": %f'):format(times[math.ceil(#times / 2)]) }
    for name, count in pairs(counts()) do
        fields[#fields + 1] = ('"%s": %d'):format(name, count)
    end
    print("{" .. table.concat(fields, ", ") .. "}")
    io.stdout:flush()
    ffi.C.sleep(rig.setting("HOLD", 0))
end

return rig
