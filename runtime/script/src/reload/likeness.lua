-- Recognises the old scripts' objects among the new ones by what they hold, where no name or key tells.
--
-- Digests only guide the pairing. A collision may mix two items up, but can't hide an edit.

type Table = { [any]: any }
type Function = (...any) -> ...any
type Records = { [any]: Table }
type Match = { from: number, to: number, votes: number }

type Natives = {
	-- A hash of a Lua function's code, which comments and line numbers don't affect.
	code_digest: (Function) -> number,
}

export type Likeness = {
	-- Whether two objects differ, and a better match may be found: an equal object, or one in the same list.
	is_doubtful: (before: any, after: any) -> boolean,
	-- The keys that are objects and not yet `paired`, in an order that depends on what they and their values hold.
	sorted_keys: (slots: Table, paired: Table) -> { any },
	-- As `lists.align`. `known_as` gives the old object that a new item is already known to be, if any.
	align: (old_items: { any }, new_items: { any }, known_as: (item: any) -> any) -> { number },
}

local natives: Natives, objects: any, lists: any = ...
local CONTEXT, is_object = objects.CONTEXT, objects.is_object

-- Its square is exact in a double.
local PRIME = 67108859
-- A fixed depth makes the digests of a cycle independent of where it is entered.
local DEPTH = 3
-- A name or a function's code says more about an item than any amount of numbers, which get tuned.
local STRONG_VOTE = 2 ^ 20
local NO_SLOTS: Table = {}

local function mix(key: number, value: number): number
	local mixed = (key * 40503 + value) % PRIME
	mixed = (mixed * mixed + key) % PRIME
	return mixed * mixed % PRIME
end

local function set_of(list: { any }): { [any]: boolean }
	local set = {}
	for _, item in list do
		set[item] = true
	end
	return set
end

local function tables_in_lists(records: Records): { [any]: boolean }
	local found = {}
	for _, slots in records do
		for _, item in ipairs(slots) do
			if type(item) == "table" then
				found[item] = true
			end
		end
	end
	return found
end

return function(old: Records, new: Records): Likeness
	local numbers: { [any]: number }, count = {}, 0
	-- All objects of a type are alike.
	local function plain_digest(value: any): number
		if type(value) == "number" then
			local folded = value * 1021 // 1 % PRIME
			return if folded >= 0 and folded < PRIME then folded else 0
		end
		local name = if is_object(value) or not rawequal(value, value) then type(value) else value
		if not numbers[name] then
			count += 1
			numbers[name] = count
		end
		return numbers[name]
	end

	-- A table that is in neither load is one that play has made.
	local function slots_of(value: any): Table?
		return new[value] or old[value] or (if type(value) == "table" then objects.slots_of(value) else nil)
	end

	-- An object that holds no other has one digest at every depth.
	local of_leaves: { [any]: number }, by_depth: { { [any]: number } } = {}, {}
	for depth = 1, DEPTH do
		by_depth[depth] = {}
	end
	local function digest(value: any, depth: number): number
		if depth == 0 or not is_object(value) then
			return plain_digest(value)
		end
		local known = of_leaves[value] or by_depth[depth][value]
		if known then
			return known
		end
		local sum, is_leaf = if type(value) == "function" then natives.code_digest(value) else 0, true
		for key, inner in slots_of(value) or NO_SLOTS do
			if not is_object(inner) then
				sum += mix(plain_digest(key), plain_digest(inner))
			elseif not rawequal(key, CONTEXT) then
				sum += mix(plain_digest(key), digest(inner, depth - 1))
				is_leaf = false
			end
		end
		local memo = if is_leaf then of_leaves else by_depth[depth]
		memo[value] = sum % PRIME
		return sum % PRIME
	end

	local digests_in: { [Records]: { [number]: boolean } } = {}
	local function has_match(records: Records, object: any): boolean
		if not digests_in[records] then
			digests_in[records] = {}
			for other in records do
				digests_in[records][digest(other, DEPTH)] = true
			end
		end
		return digests_in[records][digest(object, DEPTH)] ~= nil
	end

	local listed: { [any]: boolean }?
	local function is_item(object: any): boolean
		local found = listed or tables_in_lists(old)
		listed = found
		return found[object] ~= nil
	end

	-- For each feature of the items that the other list lacks: the index of its one owner, or false, and its weight.
	local function features_of(items: Table, tokens: { any }, others: { any }): (Table, Table)
		local owners, weights, is_matched = {}, {}, set_of(others)
		local function add(feature: number, index: number, is_strong: boolean)
			owners[feature], weights[feature] = owners[feature] == nil and index, if is_strong then STRONG_VOTE else 1
		end
		for index, token in tokens do
			local item = items[index]
			local slots = type(token) == "number" and not is_matched[token] and slots_of(item)
			if slots and type(item) == "function" then
				add(natives.code_digest(item), index, true)
			end
			for key, value in slots or NO_SLOTS do
				add(mix(plain_digest(key), digest(value, DEPTH - 1)), index, type(value) == "string")
			end
		end
		return owners, weights
	end

	-- Gives each edited item the same token as the old item that it most resembles.
	local function match_edited(old_items: Table, old_tokens: { any }, new_items: Table, new_tokens: { any })
		local old_owners, weights = features_of(old_items, old_tokens, new_tokens)
		local matches: { Match }, by_indices: { [number]: Match } = {}, {}
		for feature, to in (features_of(new_items, new_tokens, old_tokens)) do
			local from = old_owners[feature]
			if from and to then
				local indices = from * #new_tokens + to
				if not by_indices[indices] then
					by_indices[indices] = { from = from, to = to, votes = 0 }
					table.insert(matches, by_indices[indices])
				end
				by_indices[indices].votes += weights[feature]
			end
		end
		table.sort(matches, function(a: Match, b: Match): boolean
			return if a.votes == b.votes then math.abs(a.to - a.from) < math.abs(b.to - b.from) else a.votes > b.votes
		end)
		-- With nothing added or removed, numbers alone don't show that an item has moved.
		local least_votes = if #old_tokens == #new_tokens then STRONG_VOTE else 1
		local old_taken, new_taken = {}, {}
		for _, match in matches do
			if match.votes >= least_votes and not old_taken[match.from] and not new_taken[match.to] then
				old_taken[match.from], new_taken[match.to] = true, true
				-- Negative, so that no digest equals it.
				old_tokens[match.from], new_tokens[match.to] = -match.from, -match.from
			end
		end
	end

	local function align(old_items: { any }, new_items: { any }, known_as: (item: any) -> any): { number }
		local old_tokens, new_tokens, is_known = table.clone(old_items), table.clone(new_items), {}
		for index, item in new_items do
			local known = known_as(item)
			new_tokens[index] = known or digest(item, DEPTH)
			if known then
				is_known[known] = true
			end
		end
		local are_in_place = true
		for index, item in old_items do
			old_tokens[index] = if is_known[item] then item else digest(item, DEPTH)
			are_in_place = are_in_place and rawequal(old_tokens[index], new_tokens[index])
		end
		if not are_in_place then
			match_edited(old_items, old_tokens, new_items, new_tokens)
		end
		return lists.align(old_tokens, new_tokens)
	end

	local function is_doubtful(before: any, after: any): boolean
		return digest(before, DEPTH) ~= digest(after, DEPTH)
			and (is_item(before) or has_match(new, before) or has_match(old, after))
	end

	local function sorted_keys(slots: Table, paired: Table): { any }
		local keys, ranks = {}, {}
		for key, value in slots do
			if is_object(key) and not paired[key] then
				table.insert(keys, key)
				ranks[key] = digest(key, DEPTH) * PRIME + digest(value, DEPTH)
			end
		end
		table.sort(keys, function(a: any, b: any): boolean
			return ranks[a] < ranks[b]
		end)
		return keys
	end

	return { align = align, is_doubtful = is_doubtful, sorted_keys = sorted_keys }
end
