# Plumbing: reads the bridge's lines and writes answers, many times faster than Perl's own JSON::PP.
# It relies on the bridge's style: no spaces between values, whole numbers, and `rules` last.
package Position;
use strict;
use warnings;
use Exporter 'import';
use JSON::PP;

our @EXPORT_OK = qw(read_position answer_line);

my %WORDS = (true => JSON::PP::true, false => JSON::PP::false, null => undef);
my %rules;    # By their text, which is the same in every line.

sub read_position {
    my ($line) = @_;
    my $rules = substr $line, index($line, ',"rules":'), length $line, '';
    my $legal = cut_list(\$line, 'legal');
    my $ends  = cut_list(\$line, 'hand_ends');
    my $position = object(substr $line, 1);
    push @{ $position->{legal} }, { move => $1, deadwood => 0 + $2 } while $legal =~ /:"([^"]*)","deadwood":(\d+)/g;
    $position->{hand_ends} = [ map { object($_) } $ends =~ /\{([^}]*)\}/g ];
    $position->{rules}     = $rules{$rules} //= decode_json('{' . substr $rules, 1)->{rules};
    return $position;
}

# An answer that names its table lets the bridge send many lines at once, which is quicker.
sub answer_line {
    my ($answer, $table) = @_;
    my $is_plain = !$answer->{melds} && !$answer->{reason} && ($answer->{move} // '') =~ /\A[\w ]+\z/a;
    return qq({"move":"$answer->{move}","for_table":$table}\n) if $is_plain;
    return encode_json({ %$answer, for_table => $table }) . "\n";
}

# Takes a list of objects out of the line, and returns its text.
sub cut_list {
    my ($line, $key) = @_;
    my $from = index($$line, qq("$key":[)) + length($key) + 4;
    my $to   = index $$line, '}]', $from;
    return substr($$line, $from, 1) eq ']' ? '' : substr $$line, $from, $to + 1 - $from, '';
}

# An object with no other inside it, from the text between its braces.
sub object {
    my (undef, %object) = split /,"(\w+)":/, ",$_[0]";
    for (values %object) {
        my $first = substr $_, 0, 1;
        $_ =  $first eq '['     ? list($_)
            : $first eq '"'     ? substr($_, 1, -1)
            : exists $WORDS{$_} ? $WORDS{$_}
            :                     0 + $_;
    }
    return \%object;
}

# A list of strings, or of such lists.
sub list {
    my ($text) = @_;
    return [ map { list($_) } $text =~ /\["[^\]]*\]/g ] if substr($text, 1, 1) ne '"';
    return [ split /","/, substr $text, 2, -2 ];
}

1;
