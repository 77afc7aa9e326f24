-- LÖVE's window, and none of the modules that the scenes do not use.

---@param config table
function love.conf(config)
    config.version = "11.4"
    config.window.width, config.window.height, config.window.vsync = 160, 120, 0
    for _, name in ipairs({ "audio", "joystick", "physics", "sound", "video" }) do
        config.modules[name] = false
    end
end
