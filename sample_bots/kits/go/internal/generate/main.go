// Generate writes the package pb from referee.proto. It does protoc's part, so that Go is all you need.
package main

import (
	"bytes"
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/pluginpb"
)

const source = "referee.proto"

func main() {
	compiler := protocompile.Compiler{
		Resolver:       &protocompile.SourceResolver{},
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	files, err := compiler.Compile(context.Background(), source)
	check(err)
	request, err := proto.Marshal(&pluginpb.CodeGeneratorRequest{
		FileToGenerate: []string{source},
		ProtoFile:      []*descriptorpb.FileDescriptorProto{protodesc.ToFileDescriptorProto(files[0])},
		Parameter:      proto.String("paths=source_relative,M" + source + "=bot/pb;pb"),
	})
	check(err)
	check(os.MkdirAll("pb", 0o755))
	for _, plugin := range []string{"protoc-gen-go", "protoc-gen-go-grpc"} {
		command := exec.Command("go", "tool", plugin)
		command.Stdin, command.Stderr = bytes.NewReader(request), os.Stderr
		output, err := command.Output()
		check(err)
		var response pluginpb.CodeGeneratorResponse
		check(proto.Unmarshal(output, &response))
		if response.Error != nil {
			check(errors.New(response.GetError()))
		}
		for _, file := range response.File {
			check(os.WriteFile(filepath.Join("pb", file.GetName()), []byte(file.GetContent()), 0o644))
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatalf("Cannot generate code from %s: %v", source, err)
	}
}
