-- A uniform grid of linked lists in FFI arrays. An item is listed in every cell within its reach, so that a search
-- reads one cell.

local ffi = require("ffi")

local floor = math.floor
local CELL, SIDE, MOST_LINKS = 16, 96, 500 * 9

---@class Grid
---@field heads table<integer, integer> Each cell's first link, or 0.
---@field links table<integer, {item: integer, next: integer}>
local grid = {
    heads = ffi.new("int16_t[?]", SIDE * SIDE) --[[@as any]],
    links = ffi.new("struct { int16_t item, next; }[?]", MOST_LINKS + 1) --[[@as any]],
}
local heads, links = grid.heads, grid.links

--- Nothing in the scene strays more than 768 px from the origin.
---@param along number
---@return integer
local function line(along)
    return floor(along * (1 / CELL) + SIDE / 2)
end

---@param x number
---@param y number
---@return integer
function grid.cell(x, y)
    return line(y) * SIDE + line(x)
end

---@param items table<integer, {x: number, y: number}>
---@param count integer At most 500.
---@param reach number At most a cell.
function grid.build(items, count, reach)
    ffi.fill(heads, 2 * SIDE * SIDE)
    local used = 0
    for index = 0, count - 1 do
        local x, y = items[index].x, items[index].y
        local left, right = line(x - reach), line(x + reach)
        for row = line(y - reach) * SIDE, line(y + reach) * SIDE, SIDE do
            for cell = row + left, row + right do
                used = used + 1
                links[used].item, links[used].next, heads[cell] = index, heads[cell], used
            end
        end
    end
end

return grid
