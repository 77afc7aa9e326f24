-- Bouncing sprites: an FFI array, and one SpriteBatch.

local ffi = require("ffi")
local rig = require("rig")

local WIDTH, HEIGHT, DT = 160, 120, 1 / 60
local COUNT = rig.setting("COUNT", 10000)

---@type table<integer, {x: number, y: number, vx: number, vy: number}>
local dots = ffi.new("struct { double x, y, vx, vy; }[?]", COUNT) --[[@as any]]

--- It calls nothing in LÖVE, so all of it is compiled.
local function step()
    for index = 0, COUNT - 1 do
        local dot = dots[index]
        local x, y = dot.x + dot.vx * DT, dot.y + dot.vy * DT
        if x < 0 or x > WIDTH then
            x, dot.vx = x < 0 and 0 or WIDTH, -dot.vx
        end
        if y < 0 or y > HEIGHT then
            y, dot.vy = y < 0 and 0 or HEIGHT, -dot.vy
        end
        dot.x, dot.y = x, y
    end
end

---@param pixel table An Image.
---@return Scene
return function(pixel)
    for index = 0, COUNT - 1 do
        local dot, heading = dots[index], (rig.unit() - 0.5) * 2 * math.pi
        dot.x, dot.y = rig.unit() * WIDTH, rig.unit() * HEIGHT
        local speed = 10 + rig.unit() * 50
        dot.vx, dot.vy = math.cos(heading) * speed, math.sin(heading) * speed
    end
    local batch = love.graphics.newSpriteBatch(pixel, COUNT, "stream")
    local add = batch.add
    love.graphics.setColor(0x3f / 255, 0xd4 / 255, 0xe0 / 255, 0x60 / 255)

    local function draw()
        batch:clear()
        for index = 0, COUNT - 1 do
            local dot = dots[index]
            add(batch, dot.x, dot.y)
        end
        love.graphics.draw(batch, -0.5, -0.5)
    end

    return {
        step = step,
        draw = draw,
        counts = function()
            return { sprites = batch:getCount() }
        end,
    }
end
