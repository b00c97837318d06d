-- The three-way merge of each variable and slot: its old initial value, what play has made of it, and its new one.
--
-- A change by only one side stands. Where both have changed it, play's value stays, and that is a conflict.

type Table = { [any]: any }
type Function = (...any) -> ...any
type Generation = { roots: { Table }, initial: { [any]: Table } }
type Pairing = { successor: Table, predecessor: Table, origins: Table, likeness: any }

-- `holder` is the old table or function that has the slot.
export type Conflict = { holder: any, key: any, live: any }

type Natives = {
	-- Makes an upvalue of the first function the same variable as one of the second.
	share_upvalue: (Function, number, Function, number) -> (),
}

local natives: Natives, objects: any, lists: any = ...
local read, write = objects.read, objects.write

return function(old: Generation, new: Generation, pairing: Pairing): { Conflict }
	local successor, predecessor, align = pairing.successor, pairing.predecessor, pairing.likeness.align
	local conflicts: { Conflict } = {}
	-- For each table that play has put in the place of one of the scripts' own, that one.
	local originals: { [Table]: Table }, substitutes: { any } = {}, {}

	local function is_same(before: any, after: any): boolean
		local is_nan = not rawequal(before, before) and not rawequal(after, after)
		return rawequal(before, after) or is_nan or (after ~= nil and rawequal(successor[before], after))
	end

	local function is_untouched(initial: any, live: any): boolean
		local slots = type(initial) == "buffer" and old.initial[initial]
		return is_same(initial, live) and (not slots or slots.contents == buffer.tostring(live))
	end

	local function is_substitute(initial: any, live: any): boolean
		local are_tables = type(initial) == "table" and type(live) == "table"
		return are_tables and successor[initial] ~= nil and not old.initial[live] and not objects.is_built_in(live)
	end

	local function settle(holder: any, key: any, initial: any, live: any, fresh: any): any
		if is_same(initial, fresh) then
			if is_substitute(initial, live) and not originals[live] then
				originals[live] = initial
				table.insert(substitutes, live)
			end
		elseif is_untouched(initial, live) then
			return fresh
		elseif not is_same(live, fresh) then
			table.insert(conflicts, { holder = holder, key = key, live = live })
		end
		return live
	end

	local function needs_settling(before: Table, target: Table): boolean
		local fresh, added = new.initial[successor[before]], 0
		for key, initial in old.initial[before] do
			if not is_same(initial, fresh[successor[key] or key]) then
				return true
			elseif type(initial) == "table" and is_substitute(initial, read(target, key)) then
				return true
			end
			added -= 1
		end
		for _ in fresh do
			added += 1
		end
		return added > 0
	end

	local function in_old(item: any): any
		return predecessor[item]
	end

	local function if_initial(item: any): any
		return old.initial[item] and item
	end

	-- Returns false unless all three versions are lists.
	local function settle_list(before: Table, target: Table): boolean
		local initial, fresh = lists.items_of(old.initial[before]), lists.items_of(new.initial[successor[before]])
		local live = initial and fresh and #initial + #fresh > 0 and lists.items_of(target)
		if not live then
			return false
		end
		local changes = { played = align(initial, live, if_initial), edited = align(initial, fresh, in_old) }
		local merged = lists.merge(live, fresh, changes, function(index: number, played: any, edited: any): any
			return settle(before, index, initial[index], played, edited)
		end)
		for index = 1, math.max(#live, #merged) do
			if not rawequal(merged[index], live[index]) then
				write(target, index, merged[index])
			end
		end
		return true
	end

	-- Makes the edits of `before` in `target`, which is that table or its substitute.
	local function settle_table(before: Table, target: Table)
		if not needs_settling(before, target) then
			return
		end
		local initial, fresh = old.initial[before], new.initial[successor[before]]
		local is_list, is_root = settle_list(before, target), table.find(old.roots, before)
		local function settle_key(key: any, value: any)
			if is_list and type(key) == "number" then
				return
			end
			local live = read(target, key)
			-- What an edit takes out of a root is on its shelf.
			local settled = if is_root and value == nil then nil else settle(before, key, initial[key], live, value)
			if not rawequal(settled, live) then
				write(target, key, settled)
			end
		end
		for key, value in fresh do
			settle_key(predecessor[key] or key, value)
		end
		for key in initial do
			if fresh[successor[key] or key] == nil then
				settle_key(key, nil)
			end
		end
	end

	for use, origin in pairing.origins do
		if use.cell and origin.cell then
			natives.share_upvalue(use.holder, use.number, origin.holder, origin.number)
		end
		local settled = settle(origin.holder, origin.key, origin.initial, origin.live, use.initial)
		objects.set_upvalue(use.holder, use.number, settled)
	end
	for before in successor do
		if type(before) == "table" then
			settle_table(before, before)
		end
	end
	for _, substitute in substitutes do
		settle_table(originals[substitute], substitute)
	end
	return conflicts
end
