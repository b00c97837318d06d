-- Puts everything in Luau that computes with numbers through awkward and random arguments, and sums the bits.

local INFINITY = math.huge
local SPECIAL = {
	0, -0, 1, -1, 0.5, -0.5, 2, 3, -2.5, 10, 31, 32, 0.49999999999999994, math.pi, 709.9, 1e-310, 1e22, 1e300,
	2 ^ 31, -2 ^ 31 - 1, 2 ^ 32 + 5, 2 ^ 53, 2 ^ 63, -2 ^ 63, 2 ^ 64, INFINITY, -INFINITY, INFINITY - INFINITY,
}
local scratch = buffer.create(8)

local function stored(write, value)
	write(scratch, 0, value)
	return buffer.readu32(scratch, 0)
end

-- Each is spelt out, since Luau compiles a direct call of a built-in function in a way of its own.
local CASES = {
	abs = function(a) return math.abs(a) end,
	acos = function(a) return math.acos(a) end,
	asin = function(a) return math.asin(a) end,
	atan = function(a) return math.atan(a) end,
	atan2 = function(a, b) return math.atan2(a, b) end,
	ceil = function(a) return math.ceil(a) end,
	clamp = function(a, b, c) return math.clamp(a, b, c) end,
	cos = function(a) return math.cos(a) end,
	cosh = function(a) return math.cosh(a) end,
	deg = function(a) return math.deg(a) end,
	exp = function(a) return math.exp(a) end,
	floor = function(a) return math.floor(a) end,
	fmod = function(a, b) return math.fmod(a, b) end,
	frexp = function(a)
		local mantissa, exponent = math.frexp(a)
		return mantissa, exponent
	end,
	isfinite = function(a) return math.isfinite(a) end,
	isinf = function(a) return math.isinf(a) end,
	isnan = function(a) return math.isnan(a) end,
	ldexp = function(a, b) return math.ldexp(a, b) end,
	lerp = function(a, b, c) return math.lerp(a, b, c) end,
	log = function(a, b) return math.log(a), math.log(a, b), math.log(a, 2), (math.log(a, 10)) end,
	log10 = function(a) return math.log10(a) end,
	map = function(a, b, c) return math.map(a, b, c, 0.3, 7) end,
	max = function(a, b, c) return math.max(a, b), math.max(a, 0), (math.max(a, b, c)) end,
	min = function(a, b, c) return math.min(a, b), math.min(a, 0), (math.min(a, b, c)) end,
	modf = function(a)
		local whole, part = math.modf(a)
		return whole, part
	end,
	noise = function(a, b, c) return math.noise(a), math.noise(a, b), (math.noise(a, b, c)) end,
	pow = function(a, b) return math.pow(a, b) end,
	rad = function(a) return math.rad(a) end,
	random = function() return math.random(), math.random(1e9), (math.random(-5, 2 ^ 39)) end,
	randomseed = function(a)
		math.randomseed(a)
		return math.random()
	end,
	round = function(a) return math.round(a) end,
	sign = function(a) return math.sign(a) end,
	sin = function(a) return math.sin(a) end,
	sinh = function(a) return math.sinh(a) end,
	sqrt = function(a) return math.sqrt(a) end,
	tan = function(a) return math.tan(a) end,
	tanh = function(a) return math.tanh(a) end,

	arithmetic = function(a, b, c) return a * b + c, a / b - c, a % b, a // b, -a, a / 3, a % 3 end,
	power = function(a, b) return a ^ b, a ^ 2, a ^ 3, a ^ 0.5, a ^ -1, 2 ^ a end,
	folded = function() return math.sin(1e22), math.tan(1.5), math.exp(0.7), math.log(3, 7), 1.1 ^ 3, 0.3 ^ 0.7 end,
	bits = function(a, b) return bit32.band(a, b), bit32.bnot(a), bit32.lrotate(a, b), (bit32.arshift(a, b)) end,
	shifts = function(a, b) return bit32.lshift(a, b), (bit32.rshift(a, b)) end,
	buffers = function(a) return stored(buffer.writef32, a), stored(buffer.writef64, a), stored(buffer.writei32, a) end,
	text = function(a) return tostring(a), string.format("%.17g %.3f %e %5.1f", a, a, a, a), tonumber(tostring(a)) end,
	whole_text = function(a) return string.format("%d %x", a, a), string.sub("abcdef", a), (string.byte("abcdef", a)) end,
	packed = function(a) return string.pack("<d<f<i8", a, a, a) end,
	vectors = function(a, b, c)
		local u, v = vector.create(a, b, c), vector.create(c, 0.3, a)
		return vector.dot(u, v), vector.magnitude(u), vector.normalize(u), vector.cross(u, v), vector.angle(u, v), u * v + u
	end,
	vector_scaling = function(a, b, c)
		local u = vector.create(a, 0.7, c)
		return u * b, b * u, u / b, b / u, u // b, b // u, u // 0.1, u / 3, u / u, -u - u, vector.abs(u), (vector.ceil(u))
	end,
	vector_limits = function(a, b, c) return vector.clamp(vector.create(a, b, c), vector.create(b, -1, 0), vector.create(9, 1, 0)) end,
	counting = function(a, b)
		local sum = 0
		for step = a % 3, 9, b % 1 + 0.1 do
			sum += step
		end
		return sum
	end,
	conversions = function(a, b) return tonumber(string.format("%.20g", a)), tonumber(tostring(b), 16), select(a, 1, 2) end,
	vector_parts = function(a, b, c)
		local u, v = vector.create(a, b, c), vector.create(c, b, a)
		return vector.min(u, v), vector.max(u, v), vector.floor(u), vector.sign(u), u // v, (vector.lerp(u, v, b))
	end,
}

-- Through a variable, a call goes to the library's own function.
for name, member in math do
	if type(member) == "function" then
		assert(CASES[name], name)
		CASES[`indirect {name}`] = function(a, b, c)
			return select(2, pcall(member, a)), select(2, pcall(member, a, b)), select(2, pcall(member, a, b, c))
		end
	end
end

local function add(sum, passed, ...)
	for index = 1, if passed then select("#", ...) else 0 do
		local value = select(index, ...)
		local text = if type(value) == "number" then string.pack("<d", value) else tostring(value)
		for place = 1, #text do
			sum = (sum * 31 + text:byte(place)) % 1000000007
		end
	end
	return sum
end

local function sum_of(case)
	local sum = 0
	for first, a in SPECIAL do
		for second, b in SPECIAL do
			sum = add(sum, pcall(case, a, b, SPECIAL[(first * 7 + second) % #SPECIAL + 1]))
		end
	end
	for round = 1, 500 do
		local scale = 10 ^ (round % 4)
		sum = add(sum, pcall(case, (math.random() * 2 - 1) * scale, math.random() * 4, math.random() * 9))
	end
	return sum
end

entity("game", {
	model = { sums = "" },
	update = function(self)
		for name, case in CASES do
			math.randomseed(1)
			self.sums ..= `{name} {sum_of(case)}\n`
		end
	end,
})
