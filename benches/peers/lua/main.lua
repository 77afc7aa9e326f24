-- LÖVE's frame loop, round the scene that SCENE names.

local rig = require("rig")

---@class Scene
---@field step fun()
---@field draw fun()
---@field counts fun(): table<string, number>

--- LÖVE's own handler would keep a window open for ever.
---@param message string
function love.errorhandler(message)
    io.stderr:write(debug.traceback(message), "\n")
    os.exit(1)
end

--- As LÖVE's default loop, without its sleep.
---@return fun(): integer
function love.run()
    local pixels = love.image.newImageData(1, 1)
    pixels:setPixel(0, 0, 1, 1, 1, 1)
    ---@type Scene
    local scene = require(os.getenv("SCENE") or "sprites")(love.graphics.newImage(pixels))
    rig.run(function()
        scene.step()
        love.graphics.origin()
        love.graphics.clear(0x14 / 255, 0x16 / 255, 0x1c / 255, 1)
        scene.draw()
        love.graphics.present()
    end, scene.counts, love.event.pump)
    return function()
        return 0
    end
end
