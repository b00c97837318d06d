-- Reports a mistake in the tables that a game hands to the standard modules, at the game's own line.

local check = {}

-- For each key that a table may have, its types, as in "string or function".
type Shape = { [string]: string }

local MOST_LEVELS = 16

function check.fail(message: string): never
	for level = 2, MOST_LEVELS do
		local _, place = pcall(error :: (string, number) -> string, "", level + 1)
		if place ~= "" and not string.find(place, "^@snout/") and not string.find(place, "^%[") then
			error(message, level)
		end
	end
	error(message)
end

function check.shape(what: string, given: any, shape: Shape, required: string?)
	if type(given) ~= "table" then
		check.fail(`{what} must be a table, not {type(given)}`)
	end
	for key, value in given :: { [any]: any } do
		if not shape[key] then
			local known = {}
			for name in shape do
				table.insert(known, `"{name}"`)
			end
			table.sort(known)
			check.fail(`{what}: unknown key "{key}"; expected {table.concat(known, ", ")}`)
		elseif not string.find(shape[key], type(value), 1, true) then
			check.fail(`{what}: "{key}" must be a {shape[key]}, not {type(value)}`)
		end
	end
	if required and given[required] == nil then
		check.fail(`{what}: "{required}" is missing`)
	end
end

function check.picture(what: string, picture: MenuPicture?)
	if picture then
		check.shape(what, picture, { sprite = "string", frame = "table", index = "number" }, "frame")
	end
end

return check
