# Ruby's truth: a trace of the calls that a library's own tests make. Needs Ruby 3.1.
#
#     ORACLE_ROOT=TREE ORACLE_OUT=truth.jsonl ruby -r ./oracle.rb -I TREE/lib TESTS...
#
# This runs the tree's code, so cut off the network, as with `unshare -n`. A site accepts the
# methods that ran there and those that they override; `new` accepts the class. Left out are sites
# that never ran, names called twice on one line, and methods whose definition does not spell
# their name, such as stubs.
require "ripper"
require "json"

module CallOracle
  ROOT = File.join(File.realpath(ENV.fetch("ORACLE_ROOT")), "")
  OUT = File.expand_path(ENV.fetch("ORACLE_OUT"))
  MACROS = /belongs_to|has_one|has_many|has_and_belongs_to_many|scope|class_attribute|[cm]attr_\w+/
  CLASS_OF = Kernel.instance_method(:class)
  # The traced code may redefine these.
  MODULE = %i[ancestors name instance_method method_defined? private_method_defined?]
           .to_h { |name| [name, Module.instance_method(name)] }

  # Where a file calls each name and where it spells it as a symbol, by [line, name].
  class Source < Ripper
    Token = Struct.new(:line, :text, :kind)
    attr_reader :calls, :symbols, :path, :lines

    def initialize(path)
      super(File.read(path))
      @path, @lines = path.delete_prefix(ROOT), File.binread(path).lines
      @calls, @symbols, @classes = {}, {}, []
      parse
    end

    # Ruby may report a line of the body.
    def class_line(reported) = @classes.select { _1 <= reported }.max

    # A list such as `attr_reader :a,` may go on for lines.
    def line_of(name, start)
      last = start
      last += 1 while lines[last - 1]&.match?(/,\s*(#.*)?$|^\s*#/)
      word = /(?<!\w)#{Regexp.escape(name.to_s.chomp("=")).b}(?!\w)/
      (start..last).find { |line| lines[line - 1]&.sub(/^\s*#.*/, "")&.match?(word) }
    end

    private

    %i[ident const].each { |kind| define_method("on_#{kind}") { Token.new(lineno, _1, kind) } }

    def on_kw(text) = Token.new(lineno, text, :kw).tap { add(_1) if text == "super" }
    def on_fcall(name) = add(name)
    def on_vcall(name) = add(name)
    def on_command(name, _) = add(name)
    def on_call(receiver, _, name) = add(name, receiver)
    def on_field(receiver, _, name) = add(name, receiver)
    def on_command_call(receiver, _, name, _) = add(name, receiver)
    def on_const_path_ref(_, name) = name
    def on_class(name, _, _) = (@classes << name.line if name.is_a?(Token))
    def on_symbol(name) = (symbols[[name.line, name.text]] = true if name.is_a?(Token))

    def add(name, receiver = nil)
      is_constant = receiver.is_a?(Token) && receiver.kind == :const
      (calls[[name.line, name.text]] ||= []) << is_constant if name.is_a?(Token)
      nil
    end
  end

  @sources = Hash.new do |known, path|
    full = File.expand_path(path || "/")
    known[path] = (Source.new(full) if full.start_with?(ROOT) && File.file?(full))
  end
  @openings = Hash.new { |known, type| known[type] = [] }.compare_by_identity
  @seen, @sites = Hash.new { |known, source| known[source] = [] }.compare_by_identity, {}

  class << self
    def ask(type, question, *arguments) = MODULE[question].bind_call(type, *arguments)

    def opened(trace)
      source = @sources[trace.path]
      line = source&.class_line(trace.lineno)
      @openings[trace.self] << [source.path, line] if line
    end

    # Most events repeat an earlier one, and have to be turned away cheaply.
    def is_new(trace, source, line)
      type = Module === trace.self ? trace.self : CLASS_OF.bind_call(trace.self)
      owners = ((@seen[source][line] ||= {})[trace.callee_id] ||= {}.compare_by_identity)
      types = (owners[trace.defined_class] ||= {}.compare_by_identity)
      !types[type] && (types[type] = true)
    end

    def called(trace, frame, outer)
      source = @sources[frame.path] or return
      name = site_name(source, trace, frame, outer) or return
      targets = definitions(trace) or return
      if trace.callee_id == :new && Class === trace.self
        is_named = source.calls[[frame.lineno, name]] == [true]
        classes = is_named ? [trace.self] : ask(trace.self, :ancestors).grep(Class)
        targets += classes.flat_map { declarations(_1) }
      end
      site = [source.path, frame.lineno, name]
      @sites[site] = (@sites[site] || []) | targets
    end

    def site_name(source, trace, frame, outer)
      line, name = frame.lineno, trace.callee_id.to_s
      name = name.chomp("=") if name.match?(/\w=\z/)
      calls = source.calls[[line, name]]
      # A C function's frame has the place of its caller.
      from_c = outer&.lineno == line && outer.path == frame.path && !frame.label.include?(" in ")
      if source.calls[[line, "super"]] && frame.base_label == trace.method_id.to_s
        "super" unless calls || from_c
      elsif calls
        name if calls.size == 1 && !from_c
      elsif source.symbols[[line, name]]
        sends = %w[send __send__ public_send].any? { source.calls[[line, _1]] }
        name if sends || source.lines[line - 1].include?("&:#{name}".b)
      end
    end

    def definitions(trace)
      receiver, owner, name = trace.self, trace.defined_class, trace.callee_id
      type = Module === receiver ? receiver.singleton_class : CLASS_OF.bind_call(receiver)
      lineage = ask(type, :ancestors)
      lineage = lineage.drop(lineage.index { _1.equal?(owner) } || 0)
      places = [owner, *lineage].filter_map do |one|
        is_own = %i[method_defined? private_method_defined?].any? { ask(one, _1, name, false) }
        ask(one, :instance_method, name).source_location if is_own
      end
      places.unshift([trace.path, trace.lineno]) if trace.event == :call
      return if places.dig(0, 0)&.end_with?("/forwardable.rb")

      found = places.filter_map do |path, line|
        source = @sources[path] or next
        [source.path, source.line_of(trace.method_id, line) || source.line_of(name, line)]
      end
      return declared_by_macro(receiver, name) if found.empty?

      found.select(&:last) if found[0][1]
    end

    # Rails makes these methods in its own files, but a line such as `has_many :name` asks for them.
    def declared_by_macro(receiver, name)
      return [] unless defined?(::Rails)

      is_relation = defined?(::ActiveRecord::Relation) && ::ActiveRecord::Relation === receiver
      type = is_relation ? receiver.klass : Module === receiver ? receiver : CLASS_OF.bind_call(receiver)
      line = /^\s*\(?#{MACROS}[ (]+(:\w+, )*:#{Regexp.escape(name.to_s.chomp("="))}(?![\w?!])/
      paths = ask(type, :ancestors).flat_map { @openings.fetch(_1, []) }.map(&:first).uniq
      paths.flat_map do |path|
        lines = @sources[ROOT + path].lines
        lines.each_index.select { lines[_1].match?(line) }.map { [path, _1 + 1] }
      end
    end

    # Reopening a class from outside does not make it the tree's.
    def declarations(type)
      name = ask(type, :name)
      place = name&.match?(/\A[A-Z]/) ? Object.const_source_location(name) : nil
      return @openings[type] unless place && place[0] != false

      source = place[0] && @sources[place[0]]
      return [] unless source

      @openings[type].empty? ? [[source.path, place[1]]] : @openings[type]
    rescue NameError
      @openings[type]
    end

    def write
      rows = @sites.sort.map { |(file, line, name), to| { file:, line:, name:, to: to.uniq.sort } }
      File.write(OUT, rows.map { "#{JSON.generate(_1)}\n" }.join)
    end
  end

  # Or `size`, `empty?` and the like would raise no event.
  RubyVM::InstructionSequence.compile_option = { specialized_instruction: false }
  tracer = TracePoint.new(:call, :c_call, :class) do |trace|
    next opened(trace) if trace.event == :class

    depth = trace.event == :call ? 2 : 1
    place = depth == 1 ? trace : caller_locations(depth, 1)[0]
    source = place && @sources[place.path]
    if source && is_new(trace, source, place.lineno)
      called(trace, *caller_locations(depth, 2).values_at(0, 1))
    end
  end
  process = Process.pid
  at_exit do
    tracer.disable
    write if Process.pid == process
  end
  tracer.enable
end
