-- Lists as sequences: which item became which, and the three-way merge of two sets of changes.

type Table = { [any]: any }

-- For each old item, its index among the new: 0 if it is gone, and negated if it has moved past others.
type Alignment = { number }
type Changes = { played: Alignment, edited: Alignment }

type Natives = { align: (old: { number }, new: { number }) -> Alignment }

local natives: Natives = ...

-- Stands for NaN, which can't be a key.
local NAN = newproxy()

local function key_for(item: any): any
	return if rawequal(item, item) then item else NAN
end

-- The items of a table whose numeric keys are exactly 1 to n. Any other is no list.
local function items_of(source: Table): { any }?
	local length, count = rawlen(source), 0
	for key in next, source do
		if type(key) == "number" then
			if not (key >= 1 and key <= length and key % 1 == 0) then
				return nil
			end
			count += 1
		end
	end
	return if count == length then table.move(source, 1, length, 1, table.create(length)) else nil
end

local function are_equal(first: { any }, second: { any }): boolean
	for index, item in first do
		if not rawequal(item, second[index]) then
			return false
		end
	end
	return #first == #second
end

-- Takes tokens, which are never NaN.
local function align(old: { any }, new: { any }): Alignment
	if are_equal(old, new) then
		local indices = table.create(#old, 0)
		for index in indices do
			indices[index] = index
		end
		return indices
	end
	local numbers: { [any]: number }, count = {}, 0
	local function numbered(items: { any }): { number }
		local result = table.create(#items, 0)
		for index, token in items do
			count += if numbers[token] then 0 else 1
			numbers[token] = numbers[token] or count
			result[index] = numbers[token]
		end
		return result
	end
	return natives.align(numbered(old), numbered(new))
end

-- Makes the edit's changes in a copy of `live`. `settle` is given the index of each initial item and what
-- play and the edit have made of it, and returns what it is to be. Nil is an item that is gone.
local function merge(live: { any }, fresh: { any }, changes: Changes, settle: (number, any, any) -> any): { any }
	local played, edited = changes.played, changes.edited
	local settled, origins, is_initial = table.clone(live), {}, {}
	for index in played do
		local at, to = math.abs(played[index]), math.abs(edited[index])
		settled[at], origins[to], is_initial[at] = settle(index, live[at], fresh[to]), index, true
	end
	local added_in_play: { [any]: number } = {}
	for at, item in live do
		if not is_initial[at] then
			added_in_play[key_for(item)] = (added_in_play[key_for(item)] or 0) + 1
		end
	end

	-- What the edit has added or moved goes after the nearest item before it that play has kept. What both have
	-- added is added once.
	local following: { [number]: { any } }, anchor = {}, 0
	local function place(item: any)
		following[anchor] = following[anchor] or {}
		table.insert(following[anchor], item)
	end
	for to, item in fresh do
		local index = origins[to]
		local at = if index then math.abs(played[index]) else 0
		if not index and (added_in_play[key_for(item)] or 0) > 0 then
			added_in_play[key_for(item)] -= 1
		elseif not index then
			place(item)
		elseif at > 0 and edited[index] < 0 then
			place(settled[at])
			settled[at] = nil
		elseif at > 0 then
			anchor = at
		end
	end

	local merged = following[0] or {}
	for at in live do
		merged[#merged + 1] = settled[at]
		local placed = following[at]
		if placed then
			table.move(placed, 1, #placed, #merged + 1, merged)
		end
	end
	return merged
end

return { items_of = items_of, align = align, merge = merge }
