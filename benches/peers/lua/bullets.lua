-- The stress project's `bullets`: 10,000 piercing bullets against 500 chasers that keep apart. Contacts are swept,
-- and each hurts once. The steps are in the order of Tickloft's.

local ffi = require("ffi")
local grid = require("grid")
local rig = require("rig")

local cos, sin, sqrt, min, max, rad = math.cos, math.sin, math.sqrt, math.min, math.max, math.rad
local heads, links, cell = grid.heads, grid.links, grid.cell

local DT, VOLLEY_TICKS = 1 / 60, 1.2
local MOST_BULLETS, BULLET_SPEED, BULLET_TICKS = 10100, 90, 300
local MOST_CHASERS, CHASER_SPEED, ACCELERATION, HEALTH, FLASH_TICKS = 500, 40, 600, 120, 7.2
local SEPARATION, NEIGHBOURS, ELBOWS = 14, 8, 3
--- A bullet's radius and a chaser's together, and the most chasers that one bullet remembers touching.
local TOUCH, MOST_TOUCHES = 7, 16

---@class Bullet
---@field x number
---@field y number
---@field dx number In a step.
---@field dy number
---@field rotation number
---@field born integer
---@field touches integer

---@class Chaser
---@field x number
---@field y number
---@field vx number
---@field vy number
---@field health integer
---@field hit_at integer
---@field serial integer

--- A ring from oldest to newest, since all live equally long.
---@type table<integer, Bullet>
local bullets = ffi.new("struct { double x, y, dx, dy, rotation; int born, touches; }[?]", MOST_BULLETS) --[[@as any]]
---@type table<integer, Chaser>
local chasers = ffi.new("struct { double x, y, vx, vy; int health, hit_at, serial; }[?]", MOST_CHASERS) --[[@as any]]
--- For each bullet, the serials of the chasers that it touches.
---@type table<integer, integer>
local touched = ffi.new("int[?]", MOST_BULLETS * MOST_TOUCHES) --[[@as any]]
---@type table<integer, integer>
local touching = ffi.new("int[?]", MOST_TOUCHES) --[[@as any]]

local oldest, bullet_count, chaser_count, chasers_made = 0, 0, 0, 0
local tick, volleys, gun_wait, nest_wait, contacts, most_contacts = 0, 0, 0.0, 0.0, 0, 0

---@param x number
---@param y number
local function add_chaser(x, y)
    local chaser = chasers[chaser_count]
    chaser_count, chasers_made = chaser_count + 1, chasers_made + 1
    chaser.x, chaser.y, chaser.vx, chaser.vy = x, y, 0, 0
    chaser.health, chaser.hit_at, chaser.serial = HEALTH, -100, chasers_made
end

local function steer()
    grid.build(chasers, chaser_count, SEPARATION)
    for index = 0, chaser_count - 1 do
        local chaser = chasers[index]
        local x, y = chaser.x, chaser.y
        local distance = max(sqrt(x * x + y * y), CHASER_SPEED * DT)
        local wx, wy, seen, link = -x / distance, -y / distance, 0, heads[cell(x, y)]
        while link ~= 0 and seen < NEIGHBOURS do
            local other = chasers[links[link].item]
            local ax, ay = x - other.x, y - other.y
            local squared = ax * ax + ay * ay
            if squared < SEPARATION * SEPARATION and squared > 0 then
                local push = (1 / sqrt(squared) - 1 / SEPARATION) * ELBOWS
                wx, wy, seen = wx + ax * push, wy + ay * push, seen + 1
            end
            link = links[link].next
        end
        local speed = CHASER_SPEED / max(sqrt(wx * wx + wy * wy), 1)
        local ax, ay = wx * speed - chaser.vx, wy * speed - chaser.vy
        local share = min(ACCELERATION * DT / sqrt(ax * ax + ay * ay), 1)
        chaser.vx, chaser.vy = chaser.vx + ax * share, chaser.vy + ay * share
    end
    for index = 0, chaser_count - 1 do
        local chaser = chasers[index]
        chaser.x, chaser.y = chaser.x + chaser.vx * DT, chaser.y + chaser.vy * DT
    end
end

--- Finds what one bullet meets among the chasers from `link` on, and hurts those that it was not touching.
---@param slot integer
---@param link integer
local function strike(slot, link)
    local bullet, first, count = bullets[slot], slot * MOST_TOUCHES, 0
    while link ~= 0 do
        local chaser = chasers[links[link].item]
        local ax, ay = bullet.x - chaser.x, bullet.y - chaser.y
        -- The nearest that they came in this step.
        local tx, ty = bullet.dx - chaser.vx * DT, bullet.dy - chaser.vy * DT
        local back = max(min((ax * tx + ay * ty) / (tx * tx + ty * ty), 1), 0)
        local nx, ny = ax - tx * back, ay - ty * back
        if nx * nx + ny * ny < TOUCH * TOUCH and count < MOST_TOUCHES then
            local at, last = first, first + bullet.touches
            while at < last and touched[at] ~= chaser.serial do
                at = at + 1
            end
            if at == last then
                chaser.health, chaser.hit_at = chaser.health - 1, tick
            end
            if at == last or ax * ax + ay * ay < TOUCH * TOUCH then
                touching[count], count = chaser.serial, count + 1
            end
        end
        link = links[link].next
    end
    ffi.copy(touched + first, touching, 4 * count)
    bullet.touches, contacts = count, contacts + count
end

---@param from integer
---@param to integer
local function fly(from, to)
    for slot = from, to do
        local bullet = bullets[slot]
        local x, y = bullet.x + bullet.dx, bullet.y + bullet.dy
        bullet.x, bullet.y = x, y
        local link = heads[cell(x, y)]
        if link == 0 then
            bullet.touches = 0
        else
            strike(slot, link)
        end
    end
end

--- Calls `work` with each of the ring's two stretches.
---@param work fun(from: integer, to: integer)
local function each_stretch(work)
    local last = oldest + bullet_count - 1
    work(oldest, min(last, MOST_BULLETS - 1))
    work(0, last - MOST_BULLETS)
end

local function remove_dead()
    while bullet_count > 0 and tick - bullets[oldest].born >= BULLET_TICKS do
        oldest, bullet_count = (oldest + 1) % MOST_BULLETS, bullet_count - 1
    end
    for index = chaser_count - 1, 0, -1 do
        if chasers[index].health <= 0 then
            chaser_count = chaser_count - 1
            chasers[index] = chasers[chaser_count]
        end
    end
end

---@param room integer How many chasers were missing when the step began.
local function spawn(room)
    if gun_wait <= 1e-3 then
        for index = 0, 39 do
            local heading = rad(3.4 * volleys + 9 * index + (rig.unit() - 0.5) * 4)
            local bullet = bullets[(oldest + bullet_count) % MOST_BULLETS]
            bullet.dx, bullet.dy = cos(heading) * BULLET_SPEED * DT, sin(heading) * BULLET_SPEED * DT
            bullet.x, bullet.y, bullet.rotation, bullet.born, bullet.touches = 0, 0, heading, tick, 0
            bullet_count = bullet_count + 1
        end
        volleys, gun_wait = volleys + 1, gun_wait + VOLLEY_TICKS
    end
    if nest_wait <= 1e-3 and room > 0 then
        for _ = 1, min(room, 20) do
            local heading = rad((rig.unit() - 0.5) * 360)
            add_chaser(cos(heading) * 460, sin(heading) * 460)
        end
        nest_wait = nest_wait + VOLLEY_TICKS
    end
    gun_wait, nest_wait = gun_wait - 1, nest_wait > 1e-3 and nest_wait - 1 or 0
end

local function step()
    local room = MOST_CHASERS - chaser_count
    tick, contacts = tick + 1, 0
    steer()
    grid.build(chasers, chaser_count, TOUCH + (BULLET_SPEED + CHASER_SPEED) * DT)
    each_stretch(fly)
    most_contacts = max(most_contacts, contacts)
    remove_dead()
    spawn(room)
end

---@param pixel table An Image.
---@return Scene
return function(pixel)
    for _ = 1, MOST_CHASERS do
        add_chaser((rig.unit() - 0.5) * 1200, (rig.unit() - 0.5) * 900)
    end
    -- Quads give the sizes, so that no sprite needs a scale.
    local chaser_quad = love.graphics.newQuad(0, 0, 10, 10, 10, 10)
    local bullet_quad = love.graphics.newQuad(0, 0, 4, 4, 4, 4)
    local batch = love.graphics.newSpriteBatch(pixel, MOST_CHASERS + MOST_BULLETS, "stream")
    local add, set_color = batch.add, batch.setColor

    ---@param from integer
    ---@param to integer
    local function add_bullets(from, to)
        for slot = from, to do
            local bullet = bullets[slot]
            add(batch, bullet_quad, bullet.x, bullet.y, bullet.rotation, 1, 1, 2, 2)
        end
    end

    local function draw()
        batch:clear()
        for index = 0, chaser_count - 1 do
            local chaser = chasers[index]
            local flash = 0.25 * max(1 - (tick - chaser.hit_at) / FLASH_TICKS, 0)
            set_color(batch, 0.933 + 0.067 * flash, 0.259 + 0.741 * flash, 0.4 + 0.6 * flash)
            add(batch, chaser_quad, chaser.x - 5, chaser.y - 5)
        end
        set_color(batch, 1, 0.722, 0.239)
        each_stretch(add_bullets)
        love.graphics.draw(batch, 80, 60, 0, 0.125, 0.125)
    end

    return {
        step = step,
        draw = draw,
        counts = function()
            return { sprites = batch:getCount(), contacts = most_contacts }
        end,
    }
end
