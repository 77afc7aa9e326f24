-- The stress project's moth.tick in LuaJIT's interpreter: a handler that is called for each of 10,000 entities.
-- Plain tables and numbers, since without the compiler FFI data and vector objects are many times slower.

jit.off()
local rig = require("rig")

local cos, sin, random = math.cos, math.sin, math.random
local WIDTH, HEIGHT, DT, TURN = 160, 120, 1 / 60, 2 * math.pi

--- x, y, the heading's x and y, and energy. An array is quicker to index than named fields.
---@alias Moth number[]

---@param moth Moth
---@param dt number
local function tick(moth, dt)
    local energy = moth[5] - dt
    if energy <= 0 then
        energy = 1 + 2 * random()
        local angle = TURN * random()
        moth[3], moth[4] = cos(angle) * 20, sin(angle) * 20
    end
    moth[5] = energy
    local stride = energy * dt
    local x, y = moth[1] + moth[3] * stride, moth[2] + moth[4] * stride
    if x < 0 or x > WIDTH then
        moth[3] = -moth[3]
    elseif y < 0 or y > HEIGHT then
        moth[4] = -moth[4]
    else
        moth[1], moth[2] = x, y
    end
end

---@type Moth[]
local moths = {}
for index = 1, rig.setting("COUNT", 10000) do
    moths[index] = { rig.unit() * WIDTH, rig.unit() * HEIGHT, 0, 0, 0 }
end

rig.run(function()
    local all, handler, dt = moths, tick, DT
    for index = 1, #all do
        handler(all[index], dt)
    end
end, function()
    return { sprites = #moths }
end)
